"""What the commands of `cli` do: read, call the API, write."""

import os
import sys
import tomllib
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from treesim import api
from treesim.cli import READING_FLAGS, given
from treesim.datasets.dataset import ReadOptions
from treesim.datasets.user_files import read_pairs, read_texts
from treesim.datasets.writing import check_format, write_delimited, write_table
from treesim.errors import InputError, notify
from treesim.parsing.parse import Text
from treesim.storage.atomic import new_file, write_bytes


def compare(args: Namespace) -> None:
    print(f"{_model(args).score(args.a, args.b)[0]:.4f}")


def explain(args: Namespace) -> None:
    explanation = _model(args).explain(args.a, args.b)
    if args.html:
        write_bytes(Path(args.html), explanation.to_html().encode())
    print(explanation.to_json() if args.json else explanation)


def score(args: Namespace) -> None:
    model = _model(args, writes_table=True)
    table, pairs = read_pairs(Path(args.file), _options(args), with_gold=False)
    with warnings.catch_warnings(action="ignore", category=api.EmptyTextWarning):  # the reader gave the lines
        scores = model.score([pair.a for pair in pairs], [pair.b for pair in pairs]).round(6).tolist()
    columns = list(table.columns or [])
    if "similarity" in columns:
        notify("The input's own `similarity` column is kept as `similarity_input`.")
        columns[columns.index("similarity")] = "similarity_input"
    _write(args, [*columns, "similarity"], [[*cells, value] for (_, cells), value in zip(table.rows, scores)])


def search(args: Namespace) -> None:
    model = _model(args, writes_table=True)
    queries = [*args.query, *(_texts(args.queries, ReadOptions(header=args.header or ""))[1] if args.queries else [])]
    if not queries:
        raise InputError('Give a query: treesim search CORPUS "some text", or --queries FILE.')
    for query in filter(os.path.isfile, args.query):
        notify(f"Searching for the text {query!r}. To search for the lines of that file, use --queries.")
    lines, texts = _texts(args.file, _options(args))
    rows = [
        [query, rank, lines[hit.position], hit.text, round(hit.score, 6)]
        for query, hits in zip(queries, model.search(queries, texts, args.k))
        for rank, hit in enumerate(hits, 1)
    ]
    _write(args, ["query", "rank", "line", "text", "similarity"], rows)


def duplicates(args: Namespace) -> None:
    model = _model(args, writes_table=True)
    lines, texts = _texts(args.file, _options(args))
    rows = [
        [lines[a], lines[b], texts[a], texts[b], round(value, 6)]
        for a, b, value in model.duplicates(texts, args.threshold)
    ]
    _write(args, ["line_a", "line_b", "text_a", "text_b", "similarity"], rows)


def gram(args: Namespace) -> None:
    suffix = Path(args.output or "").suffix.lower()
    if args.output and suffix not in (".npy", ".csv", ".tsv"):
        raise InputError(f"{args.output}: a matrix is written as .npy, .csv or .tsv.")
    other = _texts(args.other, _options(args))[1] if args.other else None
    matrix = _model(args).gram(_texts(args.file, _options(args))[1], other, psd=args.psd)
    if not args.output:
        np.savetxt(sys.stdout, matrix, "%.10g", "\t")
        return
    with new_file(Path(args.output)) as scratch, scratch.open("wb") as file:
        if suffix == ".npy":
            np.save(file, matrix)
        else:
            np.savetxt(file, matrix, "%.10g", "," if suffix == ".csv" else "\t")


def _model(args: Namespace, writes_table: bool = False) -> api.Model:
    if writes_table and args.output:
        check_format(Path(args.output))  # before the work, not after it
    overrides = given(args, ["parser"])
    for setting in args.set:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in ("model", "jobs", "cluster"):
            raise InputError(f"--set takes a model setting as KEY=VALUE, such as mu=0.3, not {setting!r}.")
        try:
            overrides[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[key] = value
    return api.load(args.model, jobs=args.jobs, cluster=args.cluster, **overrides)


def _options(args: Namespace) -> ReadOptions:
    return ReadOptions(**given(args, READING_FLAGS))


def _texts(file: str, options: ReadOptions) -> tuple[list[int], list[Text]]:
    found = read_texts(Path(file), options)
    return [line for line, _ in found], [text for _, text in found]


def _write(args: Namespace, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if args.output:
        write_table(Path(args.output), columns, rows, args.verbatim)
    else:
        write_delimited(sys.stdout, [columns, *rows], "\t", verbatim=True)
