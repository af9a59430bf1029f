"""Errors meant for users: the message names the cause and the fix, so no traceback is needed."""

import difflib
import errno
from collections.abc import Iterable


class TreesimError(Exception):
    """Base of every error that treesim raises on purpose."""


class InputError(TreesimError, ValueError):
    """A file, text or setting of the user's cannot be used."""


class UnavailableError(TreesimError):
    """A data set or model cannot be had."""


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
