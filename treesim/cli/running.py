"""Running a command: its process, its messages and its exit status."""

import argparse
import atexit
import gc
import os
import sys
import traceback
import warnings
from collections.abc import Sequence

from treesim.cli.unfinished import discarding_unfinished
from treesim.common.notices import notify, show_notices
from treesim.errors import LanguageUnavailableError, describe


def use_forgiving_stdout() -> None:
    """Pipes and files get UTF-8, and no character crashes a terminal that lacks it."""
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace", encoding=None if sys.stdout.isatty() else "utf-8")


def collect_garbage_seldom() -> None:
    """For a process of our own. Parses and imports make many objects and few cycles: looking for cycles at
    Python's usual pace, and again at exit, would take a fifth of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def show_warning(args: argparse.Namespace, message: str) -> None:
    """It is kept in `args.warnings` too, as those who read a saved page never saw the terminal."""
    notify(f"warning: {message}")
    if any(getattr(args, flag, None) for flag in ("html", "markdown", "docx")) and message not in args.warnings:
        args.warnings.append(message)


def run(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    args, extra = parser.parse_known_args(argv)
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}. A text of several words needs quotation marks.")
    args.warnings = []
    show_notices()
    use_forgiving_stdout()
    collect_garbage_seldom()
    try:
        with discarding_unfinished(args), warnings.catch_warnings():
            warnings.simplefilter("once", UserWarning)
            warnings.showwarning = lambda message, *_, **__: show_warning(args, str(message))
            status = args.action(args) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        notify("interrupted.")
        return 130
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if (message := describe(error)) is None:
            traceback.print_exc()  # a bug; but 1 would say that texts differ
        else:
            notify(f"error: {message}")
        return 2 if isinstance(error, LanguageUnavailableError) else int(args.error_status)
    return int(status)
