"""Django's SQLite backend, with writers that queue.

SQLite makes a blocked writer sleep and retry, up to 100 ms at a time, so under load an unlucky request can starve.
Here a transaction first waits on a file lock, which the kernel hands on at once, and frees if its holder is killed.
"""

import fcntl
from pathlib import Path
from typing import IO, Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: IO[bytes] | None = None

    def _start_transaction_under_autocommit(self) -> None:
        self._turn = Path(f"{self.settings_dict['NAME']}-turn").open("ab")  # noqa: SIM115
        try:
            fcntl.flock(self._turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _end_turn(self) -> None:
        if self._turn is not None:
            fcntl.flock(self._turn, fcntl.LOCK_UN)  # closing is not enough if a forked child shares the file
            self._turn.close()
            self._turn = None

    def _commit(self) -> Any:
        super()._commit()  # type: ignore[misc]
        self._end_turn()  # after a failed commit, Django rolls back or closes

    def _rollback(self) -> Any:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> Any:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()
