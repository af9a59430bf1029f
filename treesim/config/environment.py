"""The environment variables that treesim reads."""

import math
import os
from pathlib import Path

import platformdirs

from treesim.config.registry import DEFAULT_LANGUAGE
from treesim.errors import InputError


def _folder(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None


def home() -> Path:
    """The workspace, which holds data/ and reports/."""
    return _folder("TREESIM_HOME") or Path.cwd()


def cache() -> Path:
    """Models and converted vectors, shared between workspaces."""
    return _folder("TREESIM_CACHE") or platformdirs.user_cache_path("treesim")


def sentence_cache(workspace: Path | None) -> Path | None:
    """The per-sentence SQLite file, unless it is off: in the workspace's data/, or for the API in the user's cache."""
    if os.environ.get("TREESIM_SENTENCE_CACHE", "").lower() == "off":
        return None
    default = workspace / "data" if workspace else cache()
    return (_folder("TREESIM_SENTENCE_CACHE") or default) / "sentences-v1.sqlite"


def parser_record(workspace: Path | None) -> Path:
    """Where the choice of `parser = "auto"` is kept."""
    return (workspace / "data" if workspace else cache()) / "parser.json"


def kept_corpora() -> Path:
    return cache() / "corpora"


def parser_folder(parser: str, language_code: str) -> Path:
    return cache() / "models" / (parser if language_code == DEFAULT_LANGUAGE else f"{parser}-{language_code}")


def spacy_model() -> Path | None:
    return _folder("TREESIM_SPACY_MODEL")


def stanza_models() -> Path | None:
    return _folder("TREESIM_STANZA_DIR")


def mirror() -> str | None:
    return os.environ.get("TREESIM_MIRROR") or None


def offline() -> bool:
    return os.environ.get("TREESIM_OFFLINE", "").lower() not in ("", "0", "false", "no")


def certificates() -> str:
    """The file or folder of the authorities that downloads trust, if the user names one."""
    names = ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "SSL_CERT_DIR")
    return next(filter(None, map(os.environ.get, names)), "")


def for_downloaders() -> dict[str, str]:
    """The environment for a program that downloads with requests, which knows no SSL_CERT_FILE."""
    return {**os.environ, **({"REQUESTS_CA_BUNDLE": certificates()} if certificates() else {})}


def device() -> str:
    """The torch device that the user chose, if any."""
    return os.environ.get("TREESIM_DEVICE", "")


def api_key() -> str:
    """What the server's clients must send."""
    return os.environ.get("TREESIM_API_KEY", "").strip()


def timeout() -> float:
    """Seconds that a server may stay silent."""
    return _positive("TREESIM_TIMEOUT", 15)


def cache_limit() -> int:
    """The bytes that the API may keep of sentences, and again of search corpora."""
    return int(_positive("TREESIM_CACHE_MB", 1000) * 1e6)


def shard_pairs() -> int:
    return math.ceil(_positive("TREESIM_SHARD_PAIRS", 2048))


def _positive(variable: str, default: float) -> float:
    value = os.environ.get(variable) or default
    try:
        number = float(value)
    except ValueError:
        number = 0.0
    if not 0 < number < 1e6:
        raise InputError(f"{variable} must be a positive number below a million, not {value!r}.")
    return number
