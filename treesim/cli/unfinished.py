"""The hidden folder beside an output, from which an interrupted run goes on. It is removed once a run has finished."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from treesim.config import environment
from treesim.errors import InputError, UnavailableError
from treesim.storage.atomic import remove
from treesim.storage.sentence_cache import SentenceCache


def unfinished_folder(args: Namespace) -> Path | None:
    """None unless the output is an ordinary file."""
    if not getattr(args, "output", None):
        return None
    output = Path(args.output)
    return None if output.exists() and not output.is_file() else output.with_name(f".{output.name}.unfinished")


@contextmanager
def discarding_unfinished(args: Namespace) -> Iterator[None]:
    """Around a command. A run that is refused leaves no text behind, but spares the work of an interrupted one."""
    folder = unfinished_folder(args)
    is_resumed = folder and folder.exists()
    try:
        yield
    except (InputError, UnavailableError):
        if folder and not is_resumed:
            remove(folder)
        raise
    if folder:
        remove(folder)


class UnfinishedSentences(SentenceCache):
    """What one run has analysed. It has no `path`, which would tell jobs that they may use the user's cache too."""

    def __init__(self, folder: Path) -> None:
        super().__init__(None)
        self._folder = folder
        self._file = SentenceCache(folder / "sentences-v1.sqlite", environment.cache_limit(), private=True)

    def _find(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return self._file._find(keys) if self._folder.exists() else {}

    def _store(self, values: dict[bytes, bytes]) -> None:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        self._file._store(values)
