"""Parsing many texts: through the sentence cache, in batches, over workers."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from treesim.parallel import Workers, progress
from treesim.parsing import spacy_parser, stanza_parser
from treesim.parsing.models import fetch_parser
from treesim.parsing.parse import EMPTY, Parse, Text
from treesim.resources import Resource
from treesim.storage.sentence_cache import SentenceCache

VERSION = 1
BATCH_SIZE = 96
# Below this, starting worker processes takes longer than the parsing.
_WORTH_PROCESSES = 300


def parse_texts(texts: Sequence[Text], parser: Resource, cache: SentenceCache, workers: Workers) -> list[Parse]:
    """Parse tidied texts. Those that are parsed already pass through."""
    raw = [text for text in texts if isinstance(text, str) and text]

    def compute(missing: list[int]) -> Iterator[list[tuple[int, bytes]]]:
        batches = [missing[start : start + BATCH_SIZE] for start in range(0, len(missing), BATCH_SIZE)]
        calls = [(parser, [raw[index] for index in batch]) for batch in batches]
        chosen = workers if workers.cluster or len(missing) >= _WORTH_PROCESSES else Workers(1)
        with progress("Parsing", len(missing)) as bar:
            for results, batch in zip(chosen.map(_parse_batch, calls), batches):
                yield list(zip(batch, results))
                bar.update(len(batch))

    parsed = dict(zip(raw, map(Parse.loads, cache.through(f"parse {VERSION} {parser.identity}", raw, compute))))
    return [parsed.get(text, EMPTY) if isinstance(text, str) else text for text in texts]


def _parse_batch(parser: Resource, texts: list[str]) -> list[bytes]:
    if not Path(parser.location).exists():  # a cluster worker keeps its own copy
        parser = parser.same_as(fetch_parser(parser.kind))
    backend = stanza_parser if parser.kind == "stanza" else spacy_parser
    return [parse.dumps() for parse in backend.parse_batch(parser.location, texts)]


def save_parses(path: Path, parses: Sequence[Parse]) -> None:
    path.write_bytes(orjson.dumps([tuple(parse) for parse in parses]))


def load_parses(path: Path) -> list[Parse]:
    return [Parse(*fields) for fields in orjson.loads(path.read_bytes())]
