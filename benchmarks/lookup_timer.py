"""For `lookup.py`, in any release: reads the texts to store and then queries, as JSON lines, and prints their seconds.

Analysing 100,000 texts would take most of an hour. So the given ones are copied in SQLite, each time with the
dimensions of their vectors shuffled. The file and the graph have their full size, but a query's neighbours are among
the given texts.
"""

import json
import sqlite3
import sys
import time
from contextlib import closing
from itertools import count, islice
from pathlib import Path

import numpy as np

import treesim

_ENTRIES = 100_000


def _fill_up(file: Path) -> None:
    with closing(sqlite3.connect(file)) as database, database:
        database.row_factory = sqlite3.Row
        entries = list(map(dict, database.execute("SELECT * FROM entries")))
        derived = {row["key"]: row for row in database.execute("SELECT * FROM derived")}
        size = len(derived[1]["summary"])
        shuffles = (np.random.default_rng(seed).permutation(size) for seed in count())
        copies = ((entry, shuffle) for shuffle in shuffles for entry in entries)
        for key, (entry, shuffle) in enumerate(islice(copies, _ENTRIES - len(entries)), len(entries) + 1):
            copy, original = entry | {"key": key, "id": key, "text": f"{entry['text']} {key}"}, derived[entry["key"]]
            database.execute(f"INSERT INTO entries VALUES ({', '.join('?' * len(copy))})", list(copy.values()))
            summary = np.frombuffer(original["summary"], np.int8)[shuffle].tobytes()
            database.execute("INSERT INTO derived VALUES (?, ?, ?)", [key, summary, original["analysis"]])
        database.execute("UPDATE facts SET value = ? WHERE name = 'count'", [_ENTRIES])


def main(folder: str, model: str) -> None:
    with treesim.Index(folder, model, jobs=1) as index:
        for request in map(json.loads, sys.stdin):
            started = time.process_time()
            if isinstance(request, str):
                index.lookup(request)
            elif not len(index):
                index.add(request)
                _fill_up(Path(folder, "entries.sqlite"))
                index.search(request[0])  # which writes the graph
            print(time.process_time() - started, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
