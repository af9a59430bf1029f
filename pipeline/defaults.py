"""Luigi set up for a command that people run. The user's own flags and luigi.cfg always win."""

import logging
import os
import re
import signal
import sys
import warnings
from types import TracebackType

import luigi
from luigi.parameter import ParameterException
from luigi.retcodes import retcode
from luigi.rpc import RPCError
from luigi.task_register import TaskClassException

from pipeline.goal import Goal
from treesim.cli.running import collect_garbage_seldom, use_forgiving_stdout
from treesim.common.notices import notify, show_notices
from treesim.errors import describe

_SCHEDULER_OPTIONS = ("scheduler-url", "scheduler-host", "scheduler-port")
_DEFAULTS: dict[str, dict[str, object]] = {
    # Luigi exits with 0 after a failure unless told otherwise.
    "retcode": {"task_failed": 1, "missing_data": 1, "scheduling_error": 1, "not_run": 1, "already_running": 1},
    # Outputs are safe against concurrent runs, so the lock on the command line is not needed.
    "core": {"log_level": "WARNING", "no_lock": True},
    "worker": {"check_complete_on_run": True},
}


def apply_defaults() -> None:
    is_command = "--module" in " ".join(sys.argv)
    for section, options in _DEFAULTS.items():
        for option, value in options.items():
            _set_default(section, option, value)
    if not _names_scheduler():
        _set_default("core", "local_scheduler", True)
    elif hasattr(signal, "SIGUSR1") and _set_default("worker", "keep_alive", True):
        _share_stages(is_command)
    warnings.filterwarnings("ignore", 'Parameter "param_name"')  # RangeDaily warns about its own default
    logging.getLogger("luigi-interface").addFilter(_PlainErrors())
    if is_command:
        show_notices()
        sys.excepthook = _plain_exit
        use_forgiving_stdout()
        collect_garbage_seldom()


def _share_stages(is_command: bool) -> None:
    """Wait for stages that another worker is running, but not for the retry of one that failed here.

    With --workers, events fire in a child process, so they reach this one as signals.
    """
    worker = os.getpid()
    luigi.Task.event_handler(luigi.Event.FAILURE)(lambda *_: os.kill(worker, signal.SIGUSR1))
    if is_command:
        signal.signal(signal.SIGUSR2, _accept_others_work)
        Goal.event_handler(luigi.Event.SUCCESS)(lambda _: os.kill(worker, signal.SIGUSR2))  # type: ignore[no-untyped-call]


def _accept_others_work(*_: object) -> None:
    """Luigi counts a stage that another worker ran against this one, even once the goal is reached."""
    codes = retcode()
    codes.already_running = codes.not_run = 0


def _is_set(section: str, option: str) -> bool:
    config = luigi.configuration.get_config()
    return any(config.has_option(section, option.replace(*swap)) for swap in (("_", "-"), ("-", "_")))


def _set_default(section: str, option: str, value: object) -> bool:
    if _is_set(section, option):
        return False
    luigi.configuration.get_config().set(section, option, str(value))
    return True


def _names_scheduler() -> bool:
    flags = {argument.partition("=")[0].replace("--core-", "--") for argument in sys.argv}
    return "--local-scheduler" not in flags and any(
        f"--{option}" in flags or _is_set("core", option) or _is_set("core", f"default-{option}")
        for option in _SCHEDULER_OPTIONS
    )


def _message(error: BaseException) -> str | None:
    if isinstance(error, RPCError):
        return f"{error}. Start luigid, or leave out the scheduler's address to run without it."
    return str(error) if isinstance(error, ParameterException | TaskClassException) else describe(error)


class _PlainErrors(logging.Filter):
    """Turns the traceback of an expected failure into its message, said once however many tasks met it."""

    last = ""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        # An error met while scheduling arrives with its traceback already formatted.
        formatted = re.search(r"^(?:treesim.errors.\w+|luigi.parameter.\w+): (.*)", record.getMessage(), re.MULTILINE)
        if not (message := _message(error) if error else formatted and formatted[1]):
            return True
        if message != self.last:
            notify(f"error: {message}")
        self.last = message
        return False


def _plain_exit(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if isinstance(error, KeyboardInterrupt):
        notify("interrupted. Finished stages are kept, and the next run goes on from them.")
    elif message := _message(error):
        notify(f"error: {message}")
    else:
        sys.__excepthook__(kind, error, traceback)
