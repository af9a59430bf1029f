"""`treesim index`."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treesim.cli.shared import id_column, load_model, numbered_texts, protect_inputs, read_options, write_rows
from treesim.datasets.cells import column_texts
from treesim.datasets.table import is_blank
from treesim.datasets.user_files import read_corpus
from treesim.datasets.writing import check_format
from treesim.errors import InputError
from treesim.jobs.search.index import Index, IndexHit
from treesim.jobs.search.store import FILE_NAME, Id
from treesim.messages import notify
from treesim.parsing.parse import plain


def run(args: Namespace) -> int:
    if args.verb != "add" and not Path(args.folder, FILE_NAME).exists():
        raise InputError(f"{args.folder} holds no index. Make one with `treesim index add {args.folder} FILE`.")
    if args.output and args.json:
        raise InputError("--json prints its result. For a file, leave it out and give -o a name that ends in .jsonl.")
    entries = _entries(args) if args.verb == "add" else None
    with open_index(args, args.folder) as index:
        if entries:
            ids = index.add(*entries)
            notify(f"Added {len(ids) - ids.replaced:,} and replaced {ids.replaced:,}; the index has {len(index):,}.")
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
        if (args.query is None) == (args.queries is None):
            raise InputError("Give one query, or else --queries FILE.")
        if args.queries is not None:
            return _look_up_file(args, index)
        if hit := index.lookup(str(args.query)):
            _show(args, [hit])
        else:
            notify("No entry means the same.")
        return int(hit is None)


def open_index(args: Namespace, folder: str) -> Index:
    """With its own model, unless the flags name one."""
    model = args.model
    if args.set or args.parser or args.encoder:
        args.model = model or "default"
        model = load_model(args)
    return Index(folder, model, jobs=args.jobs)


def _look_up_file(args: Namespace, index: Index) -> int:
    """A row for each query, found or not."""
    protect_inputs(args)
    if args.output:
        check_format(Path(args.output))
    lines, queries = numbered_texts(args.queries, read_options(args))
    hits, texts = index.lookup(queries), list(map(plain, queries))
    if args.json:
        found = [{"line": n, "query": text, "hit": hit and hit.to_dict()} for n, text, hit in zip(lines, texts, hits)]
        print(json.dumps(found, ensure_ascii=False, indent=1))
    else:
        names, rows = _as_table(hits)
        names = [f"entry_{name}" if name in ("line", "query") else name for name in names]
        write_rows(args, ["line", "query", *names], ([n, text, *row] for n, text, row in zip(lines, texts, rows)))
    notify(f"Found {sum(map(bool, hits)):,} of {len(hits):,}.")
    return int(not all(hits))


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
    else:
        write_rows(args, *_as_table(hits))


def _as_table(hits: Sequence[IndexHit | None]) -> tuple[list[str], list[list[Any]]]:
    """A payload that came from a table's columns gets them back."""
    given = [hit and hit.payload for hit in hits]
    payloads = [payload if isinstance(payload, dict) else {"payload": payload} for payload in given]
    names = list(dict.fromkeys(name for payload in payloads for name, value in payload.items() if value is not None))
    columns = ["id", "text", *names, "similarity"]
    return columns, [
        [hit.id, hit.text, *map(payload.get, names), round(hit.score, 6)] if hit else [None] * len(columns)
        for hit, payload in zip(hits, payloads)
    ]
