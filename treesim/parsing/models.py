"""A parser's model by name, and what `auto` means."""

from contextlib import suppress
from pathlib import Path

from treesim.common.notices import notify
from treesim.config import environment
from treesim.config.registry import DEFAULT_LANGUAGE, DETECTED, LANGUAGES
from treesim.config.resources import Resource, installed_version
from treesim.errors import UnavailableError, describe
from treesim.languages import language_named
from treesim.parsing.spacy_model import fetch_spacy, find_spacy, model_of
from treesim.parsing.stanza_model import fetch_stanza, find_stanza
from treesim.storage.manifest import read_versioned, write_versioned


def resolve_auto(record: Path) -> str:
    """The parser that `auto` stands for. It is written to `record`, so it never flips unnoticed."""
    if record.exists():
        return _recorded_choice(record)
    try:
        choice = fetch_parser("stanza").kind
    except (UnavailableError, OSError) as error:
        notify(f"Using spaCy. {describe(error)}")
        choice = fetch_parser("spacy").kind
    with suppress(OSError):  # a read-only cache must not stop the API
        write_versioned(record, {"parser": choice})
    return choice


def _recorded_choice(record: Path) -> str:
    return str(read_versioned(record, "a record of the chosen parser")["parser"])


def choose_parser(name: str, record: Path, language_code: str = DEFAULT_LANGUAGE) -> Resource:
    """The parser that a setting names, fetched if need be."""
    return fetch_parser(resolve_auto(record) if name == "auto" else name, language_code)


def peek_parser(name: str, record: Path, language_code: str = DEFAULT_LANGUAGE) -> Resource:
    """What `choose_parser` would give, without fetching or recording anything."""
    if name == "auto" and record.exists():
        name = _recorded_choice(record)
    kinds = ["stanza", "spacy"] if name == "auto" else [name]
    found = (find_parser(kind, None, language_code) for kind in kinds)
    return next(filter(None, found), Resource(kinds[-1], "not fetched yet"))


def find_parser(name: str, folder: Path | None = None, language_code: str = DEFAULT_LANGUAGE) -> Resource | None:
    """The model in `folder` if that exists, or else in the configured folder or the usual places."""
    if language_code == DETECTED or language_code not in LANGUAGES:
        return _without_own_model(name, language_code)
    folder, language = folder if folder and folder.exists() else None, language_named(language_code)
    if _backend(name, language_code) == "stanza":
        return find_stanza(folder or environment.stanza_models(), language)
    is_english = model_of(language).name.startswith(f"{DEFAULT_LANGUAGE}_")
    return find_spacy(folder or (environment.spacy_model() if is_english else None), language)


def _backend(name: str, language_code: str) -> str:
    """Stanza reads English only."""
    return name if language_code == DEFAULT_LANGUAGE else "spacy"


def _without_own_model(name: str, language_code: str) -> Resource:
    """Where the language is detected, each model is fetched when its first text comes, and so is known by its pin."""
    if language_code != DETECTED:
        return Resource(name, f"no grammar, for {language_code}", "", language_code)
    pins = (" ".join(model_of(language_named(code))) for code in LANGUAGES)
    return Resource(name, f"{name} {installed_version(name)}, by language: {', '.join(pins)}", "", language_code)


def fetch_parser(name: str, language_code: str = DEFAULT_LANGUAGE) -> Resource:
    if not (found := find_parser(name, None, language_code)):
        name, language = _backend(name, language_code), language_named(language_code)
        (fetch_stanza if name == "stanza" else fetch_spacy)(environment.parser_folder(name, language_code), language)
        found = find_parser(name, None, language_code)
        if not found:
            raise UnavailableError(f"The download of {name}'s {language.name} model is incomplete. Run again.")
    return found
