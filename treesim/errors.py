"""Errors meant for users: the message names the cause and the fix, so no traceback is needed."""

import difflib
import errno
from collections.abc import Callable, Iterable, Mapping
from typing import Any


class TreesimError(Exception):
    """Base of every error that treesim raises on purpose."""


class InputError(TreesimError, ValueError):
    """A file, text or setting of the user's cannot be used."""


class UnavailableError(TreesimError):
    """A data set or model cannot be had."""


class LanguageUnavailableError(UnavailableError):
    """The models for texts that are not English cannot be had."""


class PartialResultsError(LanguageUnavailableError):
    """Some rows need a model that cannot be had. The others were done.

    Attributes:
        results: what the call would have returned, with `None` (among scores, NaN) for each row that failed.
        failures: for the position of each such row, why it failed and how to get the model.
    """

    def __init__(self, results: Any, failures: Mapping[int, str]) -> None:
        super().__init__(results, failures)
        self.results, self.failures = results, dict(failures)

    def __str__(self) -> str:
        return " ".join(dict.fromkeys(self.failures.values()))


class NotReadyError(Exception):
    """Only within `never_waiting`: the call needs a model that is still to be fetched or loaded, and did nothing.

    `prepare()` blocks until that is settled, and may run in any thread. The call can then be made again.
    """

    def __init__(self, prepare: Callable[[], object]) -> None:
        super().__init__("A model is still to be fetched or loaded.")
        self.prepare = prepare


class WorkerLostError(TreesimError):
    """A cluster gave up on a piece of work."""


class UnreliableScoreWarning(UserWarning):
    """Some texts are of a kind that the model does not handle."""


class FileNameWarning(UserWarning):
    """Texts were given that are the names of files."""


def unknown(what: str, value: object, choices: Iterable[str]) -> InputError:
    valid = list(choices)
    close = difflib.get_close_matches(str(value), valid, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"Unknown {what} {value!r}.{hint} Valid: {', '.join(valid)}.")


def describe(error: BaseException) -> str | None:
    """A message for an expected failure, or None for a bug, which deserves its traceback."""
    if isinstance(error, TreesimError):
        return str(error)
    if not isinstance(error, OSError):
        return None
    cause = f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{cause}. Free some disk space (`treesim clean` may help) and run again."
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return f"{cause}. Check its permissions, or choose other folders with TREESIM_HOME and TREESIM_CACHE."
    return f"{cause}."
