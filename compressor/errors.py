import warnings
from collections.abc import Callable
from contextvars import ContextVar

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)
# Who hears of a doubt about a file. The warnings module has one hook for all threads, so a page cannot use that.
WARN: ContextVar[Callable[[Warning], object]] = ContextVar("warn", default=warnings.warn)


class TerselyError(Exception):
    """A problem that the user can mend. The message is one line that names the cause."""


def flag(spelling: str) -> str:
    """For a message that a page may show too: " (--sheet)" where a command was typed, and otherwise nothing."""
    return f" ({spelling})" if ON_COMMAND_LINE.get() else ""
