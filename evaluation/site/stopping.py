"""Let `kill` and a closed terminal stop a command as Ctrl-C does, so that it clears away its unfinished work."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

# An interrupt in the middle of a query can come out as a database error, which a worker would wait out.
asked_to_stop = Event()


def stop_signals() -> list[signal.Signals]:
    """Under `nohup`, SIGHUP stays ignored."""
    return [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) != signal.SIG_IGN]


def _interrupt_next_call(_frame: object, event: str, _argument: object) -> None:
    if event in ("call", "c_call"):
        raise KeyboardInterrupt  # Python unsets a profile function that raises, so this happens once.


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    received: list[int] = []
    numbers, report = stop_signals(), sys.unraisablehook

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # A closing terminal sends two, and the second must not cut the clean-up short.
            asked_to_stop.set()
            raise KeyboardInterrupt

    def raise_again(dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops an interrupt that lands in a finalizer, and would drop one raised here too."""
        if dropped.exc_type is KeyboardInterrupt:
            sys.setprofile(_interrupt_next_call)
        else:
            report(dropped)

    def reset() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

    for number in numbers:
        signal.signal(number, stop)
    os.register_at_fork(after_in_child=reset)  # The parent ends its forked workers with SIGTERM.
    sys.unraisablehook = raise_again
    try:
        yield
    finally:
        sys.unraisablehook = report
        if received:
            raise SystemExit(128 + received[0])
