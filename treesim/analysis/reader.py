"""From texts to readings."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from treesim.config.resources import Resource
from treesim.parsing.models import choose_parser
from treesim.parsing.parse import Parse, Text
from treesim.parsing.parse_texts import parse_texts
from treesim.parsing.reading import Reading
from treesim.settings import Settings
from treesim.storage.sentence_cache import SentenceCache
from treesim.workers.pool import Workers


class Reader:
    def __init__(self, settings: Settings, parser_record: Path, cache: SentenceCache, workers: Workers) -> None:
        self._settings, self._parser_record, self._cache, self._workers = settings, parser_record, cache, workers

    @cached_property
    def parser(self) -> Resource:
        return choose_parser(self._settings.parser, self._parser_record, self._settings.language_code)

    def parse(self, texts: Sequence[Text]) -> list[Parse]:
        parsed = [text for text in texts if isinstance(text, Parse)]
        if len(parsed) == len(texts):  # no parser is needed
            return parsed
        return parse_texts(texts, self.parser, self._cache, self._workers)

    def read(self, texts: Sequence[Text]) -> list[Reading]:
        return list(map(Reading, self.parse(texts)))
