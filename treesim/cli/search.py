"""`treesim search`."""

import os
from argparse import Namespace

from treesim.cli.shared import load_model, numbered_texts, read_options, write_rows
from treesim.common.notices import notify
from treesim.config.dataset import ReadOptions
from treesim.errors import InputError


def run(args: Namespace) -> None:
    model = load_model(args, writes_table=True)
    queries = list(args.query)
    if args.queries:
        queries += numbered_texts(args.queries, ReadOptions(header=args.header or ""))[1]
    if not queries:
        raise InputError('Give a query: treesim search CORPUS "some text", or --queries FILE.')
    for query in filter(os.path.isfile, args.query):
        notify(f"Searching for the text {query!r}. To search for the lines of that file, use --queries.")
    lines, texts = numbered_texts(args.file, read_options(args))
    rows = [
        [query, rank, lines[hit.position], hit.text, round(hit.score, 6)]
        for query, hits in zip(queries, model.search(queries, texts, args.k))
        for rank, hit in enumerate(hits, 1)
    ]
    write_rows(args, ["query", "rank", "line", "text", "similarity"], rows)
