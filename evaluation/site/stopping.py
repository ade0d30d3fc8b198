"""Let `kill` and a closed terminal stop a command as Ctrl-C does, so that it clears away its unfinished work."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

# An interrupt in the middle of a query can come out as a database error, which a worker would wait out.
asked_to_stop = Event()


def stop_signals() -> list[signal.Signals]:
    """Under `nohup`, SIGHUP stays ignored."""
    return [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) != signal.SIG_IGN]


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    received: list[int] = []
    numbers = stop_signals()

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # A closing terminal sends two, and the second must not cut the clean-up short.
            asked_to_stop.set()
            raise KeyboardInterrupt

    def reset() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)

    for number in numbers:
        signal.signal(number, stop)
    os.register_at_fork(after_in_child=reset)  # The parent ends its forked workers with SIGTERM.
    try:
        yield
    finally:
        if received:
            raise SystemExit(128 + received[0])
