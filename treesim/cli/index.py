"""`treesim index`."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treesim.analysis.saved import definition_of
from treesim.api import Model
from treesim.cli.shared import given_settings, id_column, numbered_texts, protect_inputs, read_options, write_rows
from treesim.common.notices import notify
from treesim.datasets.cells import column_texts
from treesim.datasets.table import is_blank
from treesim.datasets.user_files import read_corpus
from treesim.datasets.writing import check_format
from treesim.errors import InputError, PartialResultsError
from treesim.jobs.search.index import Index, recorded_model
from treesim.jobs.search.store import FILE_NAME, Id
from treesim.parsing.parse import Text, plain
from treesim.results.hits import IndexHit, Nearest

_Entries = tuple[list[str], list[Id] | None, list[Any]]  # texts, ids and payloads
_Found = IndexHit | Nearest | None


def run(args: Namespace) -> int:
    if args.verb != "add" and not Path(args.folder, FILE_NAME).exists():
        raise InputError(f"{args.folder} holds no index. Make one with `treesim index add {args.folder} FILE`.")
    if args.output and args.json:
        raise InputError("--json prints its result. For a file, leave it out and give -o a name that ends in .jsonl.")
    protect_inputs(args)
    if args.output:
        check_format(Path(args.output))
    entries = _entries(args) if args.verb == "add" else None
    with open_index(args, args.folder) as index:
        if entries:
            return _add(args, index, entries)
        return {"remove": _remove, "clear": _clear, "search": _search, "lookup": _look_up}[args.verb](args, index)


def open_index(args: Namespace, folder: str) -> Index:
    """With its own model, unless --model names one. The other flags change either."""
    model = args.model
    if overrides := given_settings(args):
        own = None if model else recorded_model(folder)
        model = Model(*(own.changed(overrides) if own else definition_of(model or "default", overrides)))
    return Index(folder, model, jobs=args.jobs, max_entries=getattr(args, "max_entries", None))


def _add(args: Namespace, index: Index, entries: _Entries) -> int:
    ids = index.add(*entries, namespace=args.namespace, ttl=args.ttl)
    evicted = f" To keep within its limit, it dropped the {ids.evicted:,} least recently used." if ids.evicted else ""
    notify(f"Added {len(ids) - ids.replaced:,} and replaced {ids.replaced:,}; the index has {len(index):,}.{evicted}")
    return 0


def _remove(args: Namespace, index: Index) -> int:
    def remove(id: str) -> int:
        """The command line cannot say whether an id is a number."""
        return index.remove(id, args.namespace) or (_is_number(id) and index.remove(int(id), args.namespace))

    missing = [id for id in args.ids if not remove(id)]
    notify(f"Removed {len(args.ids) - len(missing):,}; the index has {len(index):,}.")
    if missing:
        where = f"The namespace {args.namespace!r}" if args.namespace else "The index"
        raise InputError(f"{where} has no entry with the id {', '.join(missing)}.")
    return 0


def _clear(args: Namespace, index: Index) -> int:
    if args.all and args.namespace:
        raise InputError("Give --namespace to clear one namespace, or --all to clear every one, but not both.")
    removed = index.clear(index.namespaces() if args.all else args.namespace)
    notify(f"Removed {removed:,}; the index has {len(index):,}.")
    return 0


def _search(args: Namespace, index: Index) -> int:
    _show(args, index.search(args.query, args.k, args.min_score, args.namespace))
    return 0


def _look_up(args: Namespace, index: Index) -> int:
    if (args.query is None) == (args.queries is None):
        raise InputError("Give one query, or else --queries FILE.")
    if args.queries is not None:
        return _look_up_file(args, index)
    (found,) = _found(args, index, [args.query])
    if found:
        _show(args, [found])
    if not _is_hit(found):
        notify("No entry serves the query.")
    return int(not _is_hit(found))


def _found(args: Namespace, index: Index, queries: Sequence[Text]) -> Sequence[_Found]:
    return index.nearest(queries, args.namespace) if args.nearest else index.lookup(queries, args.namespace)


def _is_hit(found: _Found) -> bool:
    return found.is_hit if isinstance(found, Nearest) else found is not None


def _look_up_file(args: Namespace, index: Index) -> int:
    """A row for each query, found or not."""
    lines, queries = numbered_texts(args.queries, read_options(args))
    try:
        found, failure = _found(args, index, queries), None
    except PartialResultsError as error:
        found, failure = error.results, error
    errors, texts = failure.failures if failure else {}, list(map(plain, queries))
    if args.json:
        name = "nearest" if args.nearest else "hit"
        records = [
            {"line": line, "query": text, name: each and each.to_dict()}
            for line, text, each in zip(lines, texts, found)
        ]
        for row, message in errors.items():
            records[row]["error"] = message
        print(json.dumps(records, ensure_ascii=False, indent=1))
    else:
        names, cells = _as_table(args, found)
        rows = [[line, text, *row] for line, text, row in zip(lines, texts, cells)]
        if errors:
            names, rows = [*names, "error"], [[*row, errors.get(place)] for place, row in enumerate(rows)]
        write_rows(args, ["line", "query", *names], rows)
    notify(f"Found {sum(map(_is_hit, found)):,} of {len(found):,}.")
    if failure:
        raise failure
    return int(not all(map(_is_hit, found)))


def _is_number(id: str) -> bool:
    return id.isdecimal() and len(id) < 19 and id == str(int(id))


def _entries(args: Namespace) -> _Entries:
    """The columns besides text and id make the payload."""
    table, column = read_corpus(Path(args.file), read_options(args))
    named, texts = id_column(table, args.id), column_texts(table, [column], args.skip_bad_rows)[0]
    rows = [(line, cells) for (line, cells), text in zip(table.rows, texts) if plain(text)]
    if len(rows) < len(table.rows):
        notify(f"{table.name}: leaving out {len(table.rows) - len(rows)} rows that have no text.")
    lines: dict[Id, int] = {}
    if named is not None:
        for line, cells in rows:
            cell = cells[named]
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


def _show(args: Namespace, found: Sequence[IndexHit | Nearest]) -> None:
    if args.json:
        records = [each.to_dict() for each in found]
        print(json.dumps(records if args.verb == "search" else records[0], ensure_ascii=False, indent=1))
    else:
        write_rows(args, *_as_table(args, found))


def _as_table(args: Namespace, found: Sequence[_Found]) -> tuple[list[str], list[list[Any]]]:
    """A payload that came from a table's columns gets them back."""
    given = [each and each.payload for each in found]
    payloads = [payload if isinstance(payload, dict) else {"payload": payload} for payload in given]
    names = list(dict.fromkeys(name for payload in payloads for name, value in payload.items() if value is not None))
    measures = {"similarity": "score"}
    if args.verb == "lookup":
        measures["probability"] = "probability"
        if args.nearest:
            measures |= {"is_hit": "is_hit", "reason": "reason"}
    taken = list(measures)
    if getattr(args, "queries", None):
        taken += ["line", "query"]
    columns = ["id", "text", *(f"entry_{name}" if name in taken else name for name in names), *measures]

    def cells(each: IndexHit | Nearest, payload: dict[str, Any]) -> list[Any]:
        values = (getattr(each, attribute) for attribute in measures.values())
        rounded = (round(value, 6) if isinstance(value, float) else value for value in values)
        return [each.id, each.text, *map(payload.get, names), *rounded]

    return columns, [cells(each, payload) if each else [None] * len(columns) for each, payload in zip(found, payloads)]
