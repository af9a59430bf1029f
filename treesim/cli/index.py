"""`treesim index`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from treesim.cli.shared import id_column, load_model, read_options, write_rows
from treesim.datasets.cells import column_texts
from treesim.datasets.table import is_blank
from treesim.datasets.user_files import read_corpus
from treesim.errors import InputError
from treesim.jobs.search.index import Index, IndexHit
from treesim.jobs.search.store import FILE_NAME, Id
from treesim.messages import notify
from treesim.parsing.parse import plain


def run(args: Namespace) -> int:
    if args.verb != "add" and not Path(args.folder, FILE_NAME).exists():
        raise InputError(f"{args.folder} holds no index. Make one with `treesim index add {args.folder} FILE`.")
    entries = _entries(args) if args.verb == "add" else None
    model = args.model
    if args.set or args.parser or args.encoder:
        args.model = model or "default"
        model = load_model(args)
    with Index(args.folder, model, jobs=args.jobs) as index:
        if entries:
            before, given = len(index), len(index.add(*entries))
            added = len(index) - before
            notify(f"Added {added:,} and replaced {given - added:,}; the index has {len(index):,}.")
            return 0
        if args.verb == "remove":
            # The command line cannot say whether an id is a number.
            missing = [id for id in args.ids if not (index.remove(id) or (_is_number(id) and index.remove(int(id))))]
            notify(f"Removed {len(args.ids) - len(missing):,}; the index has {len(index):,}.")
            if missing:
                raise InputError(f"The index has no entry with the id {', '.join(missing)}.")
            return 0
        if args.verb == "search":
            _show(args, index.search(args.query, args.k, args.min_score))
            return 0
        if hit := index.lookup(args.query):
            _show(args, [hit])
        else:
            notify("No entry means the same.")
        return int(hit is None)


def _is_number(id: str) -> bool:
    return id.isdecimal() and len(id) < 19 and id == str(int(id))


def _entries(args: Namespace) -> tuple[list[str], list[Id] | None, list[Any]]:
    """The columns besides text and id make the payload."""
    table, column = read_corpus(Path(args.file), read_options(args))
    named, texts = id_column(table, args.id), column_texts(table, [column], args.skip_bad_rows)[0]
    rows = [(line, cells) for (line, cells), text in zip(table.rows, texts) if plain(text)]
    if len(rows) < len(table.rows):
        notify(f"{table.name}: leaving out {len(table.rows) - len(rows)} rows that have no text.")
    lines: dict[Id, int] = {}
    for line, cells in rows if named is not None else ():
        cell = cells[named or 0]
        entry_id = int(cell) if isinstance(cell, int) and not isinstance(cell, bool) else str(cell).strip()
        if is_blank(cell) or lines.setdefault(entry_id, line) != line:
            raise InputError(
                f"{table.where(line)}: the id is missing, or an earlier row has it. Give each row its own."
            )
    names = {place: name for place, name in enumerate(table.columns or []) if place not in (column, named)}
    payloads = [
        json.loads(json.dumps({name: cells[place] for place, name in names.items()} or None, default=str))
        for _, cells in rows
    ]
    given = [
        cells[column] if isinstance(cells[column], str) else plain(text)
        for (_, cells), text in zip(table.rows, texts)
        if plain(text)
    ]
    return given, None if named is None else list(lines), payloads


def _show(args: Namespace, hits: list[IndexHit]) -> None:
    if args.json:
        found = [hit.to_dict() for hit in hits]
        print(json.dumps(found if args.verb == "search" else found[0], ensure_ascii=False, indent=1))
        return
    # A payload that came from a table's columns gets them back.
    payloads = [hit.payload if isinstance(hit.payload, dict) else {"payload": hit.payload} for hit in hits]
    names = list(dict.fromkeys(name for payload in payloads for name, value in payload.items() if value is not None))
    rows = ([hit.id, hit.text, *map(payload.get, names), round(hit.score, 6)] for hit, payload in zip(hits, payloads))
    write_rows(args, ["id", "text", *names, "similarity"], rows)
