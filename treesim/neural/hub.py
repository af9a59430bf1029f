"""Neural models from the Hugging Face hub or a folder: whole, and known by their revision."""

import json
import os
from contextlib import suppress
from pathlib import Path

from treesim.common.hashing import digest
from treesim.common.notices import notify
from treesim.config import environment
from treesim.config.identities import folder_hash
from treesim.config.resources import Resource
from treesim.download import unreachable
from treesim.errors import UnavailableError
from treesim.storage.atomic import write_bytes

_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]
_PICKLED_WEIGHTS = "*pytorch_model.bin"
_NEEDED = {
    "configuration": ["config.json"],
    "weights": ["*.safetensors", _PICKLED_WEIGHTS],
    "tokenizer": ["tokenizer.json", "vocab.*", "*.model"],
}
_SENTENCE_TRANSFORMERS = "sentence-transformers/"


def fetch_model(kind: str, name: str, revision: str = "", *, advice: str = "", may_download: bool = True) -> Resource:
    """`kind` names the model's job in messages, and `advice` says what to do without it."""
    if (folder := Path(name).expanduser()).is_dir():
        if part := _missing_part(folder):
            raise UnavailableError(f"The {kind} in {folder} lacks its {part}. Save the whole model there.")
        return Resource(kind, f"folder@{folder_hash(folder)}", str(folder.resolve()))
    repositories = [name] if "/" in name else [_SENTENCE_TRANSFORMERS + name, name]
    try:
        repository, folder = _snapshot(repositories, revision, may_download)
    except UnavailableError as error:
        if not may_download:
            return Resource(kind, f"{name}, not fetched yet")
        raise UnavailableError(f"Cannot get the {kind} {name} ({error}). {advice}".rstrip()) from error
    return Resource(kind, f"{repository}@{folder.name[:12]}", str(folder))


def revision_of(model: Resource) -> str:
    """The commit of a model from the hub."""
    return "" if model.identity.startswith("folder@") else Path(model.location).name


def is_classifier(model: Resource) -> bool:
    """Whether it maps a text or a pair to labels, and was not made into an encoder afterwards."""
    folder = Path(model.location)
    architectures = json.loads((folder / "config.json").read_bytes()).get("architectures") or []
    return any(name.endswith("ForSequenceClassification") for name in architectures) and not any(
        folder.glob("*Pooling")
    )


def local_copy(model: Resource) -> Resource:
    """A cluster's worker has a copy of its own, which must be the client's revision."""
    if revision := revision_of(model):
        if Path(model.location).is_dir() and not _missing_part(Path(model.location)):
            return model
        return model.same_as(fetch_model(model.kind, model.identity.rpartition("@")[0], revision))
    if not Path(model.location).is_dir():
        raise UnavailableError(f"A worker lacks the {model.kind}'s folder, {model.location}. Copy it there.")
    return model.same_as(fetch_model(model.kind, model.location))


def _snapshot(repositories: list[str], revision: str, may_download: bool) -> tuple[str, Path]:
    for repository in repositories:
        if folder := _fetched_before(repository, revision):
            return repository, folder
    from huggingface_hub.errors import RevisionNotFoundError

    reason = _why_not_online() if may_download else "not asked"
    failure, may_give_way = reason or "", bool(reason)
    for wanted in dict.fromkeys([revision, ""]):
        if wanted != revision and not may_give_way:
            break
        for repository in repositories:
            try:
                folder = _download(repository, wanted, cached_only=bool(reason))
            except Exception as error:  # the hub's errors share no base class
                # A pin gives way only if the hub says that it lacks it, and never to a server's error.
                may_give_way |= isinstance(error, RevisionNotFoundError)
                failure = reason or _explained(error)
                continue
            if part := _missing_part(folder, repository):
                failure = f"the copy in {folder} lacks its {part}, and {reason or 'so does the hub'}"
                continue
            if revision and not wanted and folder.name != revision:
                notify(f"Revision {revision[:12]} of {repository} cannot be had; using {folder.name[:12]}.")
            elif not reason:
                _remember(repository, revision, folder)
            return repository, folder
    raise UnavailableError(failure)


def _why_not_online() -> str | None:
    from huggingface_hub import constants

    return "HF_HUB_OFFLINE is set" if constants.HF_HUB_OFFLINE else unreachable(constants.ENDPOINT, must_exist=False)


def _explained(error: BaseException) -> str:
    from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

    answer = error if isinstance(error, HfHubHTTPError) else error.__cause__ or error
    if isinstance(answer, GatedRepoError):
        return "it is gated: accept its terms on the hub, and log in with `hf auth login`"
    if isinstance(answer, RepositoryNotFoundError):
        return "the hub has no model of that name, or it is private: check the spelling, or log in with `hf auth login`"
    if isinstance(answer, HfHubHTTPError):
        return f"the hub answered HTTP {answer.response.status_code}; try again later"
    return f"the download failed with {type(answer).__name__}; check the connection and the disk, and try again"


def _download(repository: str, revision: str, cached_only: bool) -> Path:
    from huggingface_hub import snapshot_download

    def fetched(patterns: list[str]) -> Path:
        return Path(
            snapshot_download(
                repository, revision=revision or None, allow_patterns=patterns, local_files_only=cached_only
            )
        )

    folder = fetched(_FILES)
    return fetched([*_FILES, _PICKLED_WEIGHTS]) if _missing_part(folder) == "weights" else folder


def _missing_part(folder: Path, repository: str = "") -> str:
    """Other programs leave only the files that they need in the hub's cache."""
    needed = _NEEDED | ({"pooling": ["*Pooling/config.json"]} if repository.startswith(_SENTENCE_TRANSFORMERS) else {})
    for part, patterns in needed.items():
        if not any(path.is_file() for pattern in patterns for path in folder.glob(pattern)):
            return part
    return ""


def _listing(repository: str, revision: str) -> Path:
    """Only the hub knows a model's files, so they are noted after a whole download."""
    hub_cache = [os.environ.get(name) for name in ("HF_HUB_CACHE", "HF_HOME")]
    return environment.cache() / "snapshots" / f"{digest([repository, revision, hub_cache])}.json"


def _remember(repository: str, revision: str, folder: Path) -> None:
    files = [str(path) for path in folder.rglob("*") if path.is_file()]
    with suppress(OSError):
        write_bytes(_listing(repository, revision), json.dumps([str(folder), files]).encode())


def _fetched_before(repository: str, revision: str) -> Path | None:
    with suppress(OSError, ValueError):
        folder, files = json.loads(_listing(repository, revision).read_bytes())
        if all(Path(file).is_file() for file in files):
            return Path(folder)
    return None
