"""From texts to readings."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from cachetools import LRUCache

from treesim.config.resources import Resource
from treesim.config.settings import Settings
from treesim.parsing.models import choose_parser
from treesim.parsing.parse import Parse, Text
from treesim.parsing.parse_texts import parse_texts
from treesim.parsing.reading import Reading
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.pool import Workers

_RECENT_CHARACTERS = 200_000


class Reader:
    def __init__(self, settings: Settings, parser_record: Path, cache: SentenceCache, workers: Workers) -> None:
        self._settings, self._parser_record, self._cache, self._workers = settings, parser_record, cache, workers
        self._recent: LRUCache[str, Reading] | None = None
        self._turn = threading.Lock()

    @cached_property
    def parser(self) -> Resource:
        return choose_parser(self._settings.parser, self._parser_record, self._settings.language_code)

    def parse(self, texts: Sequence[Text]) -> list[Parse]:
        parsed = [text for text in texts if isinstance(text, Parse)]
        if len(parsed) == len(texts):  # no parser is needed
            return parsed
        return parse_texts(texts, self.parser, self._cache, self._workers)

    def read(self, texts: Sequence[Text]) -> list[Reading]:
        if self._recent is None:
            return list(map(Reading, self.parse(texts)))
        with self._turn:
            known = [self._recent.get(text) if isinstance(text, str) else None for text in texts]
        parses = iter(self.parse([text for text, reading in zip(texts, known) if reading is None]))
        readings = [reading or Reading(next(parses)) for reading in known]
        for text, reading in zip(texts, readings):
            self.remember(text, reading)
        return readings

    def keep_recent(self) -> None:
        """From now on keep the latest readings, for a job that needs one text at several steps."""
        self._recent = LRUCache(_RECENT_CHARACTERS, lambda reading: min(1 + len(reading.text), _RECENT_CHARACTERS))

    def remember(self, text: Text, reading: Reading) -> None:
        if self._recent is not None and isinstance(text, str):
            with self._turn:
                self._recent[text] = reading
