"""Doing each row of a job with the networks that read its language."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from treesim.analysis.toolkit import Toolkit
from treesim.analysis.waiting import obstacle_to
from treesim.common.notices import notify
from treesim.config import environment
from treesim.config.registry import DEFAULT_LANGUAGE, LANGUAGES
from treesim.config.settings import OPTIONS
from treesim.errors import LanguageUnavailableError, PartialResultsError
from treesim.languages.detection import detect
from treesim.languages.routing import is_foreign_row
from treesim.languages.spelling import respell, tidy
from treesim.neural.exports import exported
from treesim.neural.network import load_network
from treesim.parsing import spacy_parser
from treesim.parsing.models import fetch_parser
from treesim.parsing.parse import Text, plain
from treesim.vectors.sources import fetch_vectors

T = TypeVar("T")
_OF_NETWORKS = [name for name, option in OPTIONS.items() if option.stage in ("Entail", "Judge")]
_LOOKED_AT = 1000  # texts of a corpus; the parser for a later one is fetched when its turn comes
_ADVICE = re.compile(" Try again online| Nothing weaker")
_HOW_TO_GET = (
    "Run `treesim download --multilingual` with a connection. If the texts are English after all, set language=en."
)


def by_language(
    tools: Toolkit,
    rows: Sequence[Sequence[Text]],
    job: Callable[[Toolkit, list[int]], Iterable[T]],
    *,
    network: str = "",
) -> list[T]:
    """The result for each row, whose texts tell its language.

    `job` is given a toolkit and the positions of the rows for it; `network` is the setting that names any it needs.
    Raises `PartialResultsError` after the other rows, if some need a model that cannot be had.
    """
    foreign = _foreign_rows(tools, rows)
    if not foreign:
        return list(job(tools, list(range(len(rows)))))
    failures = {row: why for row in foreign if (why := _obstacle(tools.multilingual, rows[row], network))}
    english = sorted(set(range(len(rows))).difference(foreign))
    found: dict[int, T] = {}
    for toolkit, chosen in ((tools, english), (tools.multilingual, [row for row in foreign if row not in failures])):
        if chosen:
            found.update(zip(chosen, job(toolkit, chosen), strict=True))
    if failures:
        raise PartialResultsError([found.get(row) for row in range(len(rows))], failures)
    return [found[row] for row in range(len(rows))]


def _foreign_rows(tools: Toolkit, rows: Sequence[Sequence[Text]]) -> list[int]:
    if tools.is_sibling:  # all that it is given
        return list(range(len(rows)))
    return [row for row, texts in enumerate(rows) if tools.settings.routes and is_foreign_row(list(map(plain, texts)))]


def corpus_tools(tools: Toolkit, texts: Sequence[Text], *, network: str = "") -> Toolkit:
    """The one toolkit for texts whose vectors will meet, with its models fetched."""
    return require_models(tools.for_corpus(texts), texts, network=network)


def require_models(tools: Toolkit, texts: Sequence[Text], *, network: str = "") -> Toolkit:
    """Fetch what a multilingual sibling needs for these texts."""
    if tools.is_sibling and (why := _obstacle(tools, texts[:_LOOKED_AT], network)):
        raise LanguageUnavailableError(why)
    return tools


def picked(items: Sequence[T], rows: Iterable[int]) -> list[T]:
    return [items[row] for row in rows]


def _obstacle(sibling: Toolkit, texts: Sequence[Text], network: str) -> str:
    """Why these texts cannot be read, if they cannot."""
    settings, place = sibling.settings, environment.cache()
    needs: list[tuple[object, Callable[[], object]]] = [
        ((settings.encoder, settings.encoder_revision), partial(_load_encoder, sibling))
    ]
    if setting := network or settings.scoring_network:
        key = setting, *(getattr(settings, name) for name in _OF_NETWORKS)
        needs.append((key, partial(_load_network, sibling, setting)))
    codes = {detect(respell(tidy(text), ())) for text in texts if isinstance(text, str)}
    needs += [(code, partial(_load_parser, code)) for code in LANGUAGES if code in codes - {DEFAULT_LANGUAGE}]
    why = next(filter(None, (obstacle_to((place, key), load) for key, load in needs)), "")
    cause = _ADVICE.split(why)[0]  # that of the networks is for whoever chose them
    return why and f"Text that is not English needs the multilingual models. {cause} {_HOW_TO_GET}"


def _load_encoder(sibling: Toolkit) -> None:
    if not fetch_vectors(sibling.settings, may_download=False).location:
        notify("Some text is not English. Fetching the multilingual models, once: up to 1 GB.")
    exported(sibling.trees.vectors)  # first, since other threads wait while a network loads
    load_network(sibling.trees.vectors)


def _load_network(sibling: Toolkit, setting: str) -> None:
    exported(sibling.network(setting))
    load_network(sibling.network(setting))


def _load_parser(code: str) -> None:
    spacy_parser.pipeline(fetch_parser("spacy", code).location)
