"""Parsing many texts: through the sentence cache, in batches, over workers."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from treesim.config.resources import Resource
from treesim.config.versions import STAGE_VERSIONS
from treesim.english.spelling import respell
from treesim.messages import progress
from treesim.parsing import spacy_parser, stanza_parser
from treesim.parsing.models import fetch_parser, find_parser
from treesim.parsing.parse import EMPTY, Parse, Text
from treesim.runtime.workers import Workers
from treesim.storage.sentence_cache import SentenceCache

BATCH_SIZE = 96
# Below this, starting worker processes takes longer than the parsing.
_WORTH_PROCESSES = 300


def parse_texts(texts: Sequence[Text], parser: Resource, cache: SentenceCache, workers: Workers) -> list[Parse]:
    """Respell and parse tidy texts. Those that are parsed already pass through."""
    texts = [respell(text) if isinstance(text, str) else text for text in texts]
    raw = [text for text in texts if isinstance(text, str) and text]

    def compute(missing: list[int]) -> Iterator[list[tuple[int, bytes]]]:
        batches = [missing[start : start + BATCH_SIZE] for start in range(0, len(missing), BATCH_SIZE)]
        calls = [(parser, [raw[index] for index in batch]) for batch in batches]
        chosen = workers if workers.cluster or len(missing) >= _WORTH_PROCESSES else Workers(1)
        with progress("Parsing", len(missing)) as bar:
            for results, batch in zip(chosen.map(_parse_batch, calls), batches):
                yield list(zip(batch, results))
                bar.update(len(batch))

    parsed = dict(
        zip(raw, map(Parse.loads, cache.through(f"parse {STAGE_VERSIONS['Parse']} {parser.identity}", raw, compute)))
    )
    return [parsed.get(text, EMPTY) if isinstance(text, str) else text for text in texts]


@functools.cache
def _local_copy(parser: Resource) -> Resource:
    """A cluster's worker has a copy of its own, and a reused process may have been started with another."""
    return parser.same_as(find_parser(parser.kind, Path(parser.location)) or fetch_parser(parser.kind))


def _parse_batch(parser: Resource, texts: list[str]) -> list[bytes]:
    backend = stanza_parser if parser.kind == "stanza" else spacy_parser
    return [parse.dumps() for parse in backend.parse_batch(_local_copy(parser).location, texts)]


def save_parses(path: Path, parses: Sequence[Parse]) -> None:
    path.write_bytes(orjson.dumps([tuple(parse) for parse in parses]))


def load_parses(path: Path) -> list[Parse]:
    return [Parse(*fields) for fields in orjson.loads(path.read_bytes())]
