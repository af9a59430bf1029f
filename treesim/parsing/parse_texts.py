"""Parsing many texts."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from treesim.config.registry import DETECTED
from treesim.config.resources import Resource
from treesim.languages import language_named
from treesim.languages.detection import detect
from treesim.languages.spelling import respell
from treesim.parsing import spacy_parser, stanza_parser
from treesim.parsing.models import fetch_parser, find_parser
from treesim.parsing.parse import EMPTY, Parse, Text
from treesim.parsing.plain_parser import parse_plainly
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.batches import Schedule, cached_batches
from treesim.workers.pool import Workers

BATCH_SIZE = 96
# Below this, starting worker processes takes longer than the parsing.
WORTH_PROCESSES = 300


def parse_texts(texts: Sequence[Text], parser: Resource, cache: SentenceCache, workers: Workers) -> list[Parse]:
    """Respell and parse tidy texts. Those that are parsed already pass through."""
    return list(map(Parse.loads, serialised_parses(texts, parser, cache, workers)))


def serialised_parses(texts: Sequence[Text], parser: Resource, cache: SentenceCache, workers: Workers) -> list[bytes]:
    """The same as JSON, which a cluster's client stores without reading."""

    def schedule(missing: list[int]) -> Schedule:
        chosen = workers if workers.cluster or len(missing) >= WORTH_PROCESSES else Workers(1)
        return Schedule(missing, BATCH_SIZE, chosen, threads=False)

    raw = {text: text for text in texts if isinstance(text, str) and text}
    parsed = cached_batches("Parse", _parse_batch, parser, raw, cache, schedule) | {"": EMPTY.dumps()}
    return [parsed[text] if isinstance(text, str) else text.dumps() for text in texts]


@functools.cache
def _local_copy(parser: Resource) -> Resource:
    """A cluster's worker has a copy of its own, and a reused process may have been started with another."""
    found = find_parser(parser.kind, Path(parser.location), parser.language_code)
    return parser.same_as(found or fetch_parser(parser.kind, parser.language_code))


def _parse_batch(parser: Resource, texts: list[str]) -> list[bytes]:
    if parser.language_code == DETECTED:
        return _parse_by_language(parser.kind, texts)
    language = language_named(parser.language_code)
    if not language.has_grammar:
        return [parse_plainly(language.respell(text), language).dumps() for text in texts]
    backend, location = stanza_parser if parser.kind == "stanza" else spacy_parser, _local_copy(parser).location
    batches = Workers().batches(list(map(language.respell, texts)), BATCH_SIZE)
    return [parse.dumps() for batch in batches for parse in backend.parse_batch(location, batch, language)]


def _parse_by_language(kind: str, texts: list[str]) -> list[bytes]:
    groups, parses = defaultdict(list), dict[str, bytes]()
    for text in texts:
        groups[detect(respell(text, ()))].append(text)
    for code, group in groups.items():
        parses.update(zip(group, _parse_batch(fetch_parser(kind, code), group)))
    return [parses[text] for text in texts]


def load_parses(lines: bytes) -> list[Parse]:
    return list(map(Parse.loads, lines.split(b"\n")))
