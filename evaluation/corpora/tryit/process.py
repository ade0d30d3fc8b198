"""Ask the engine from a web worker.

The engine runs in a child process at low priority, so it holds neither the worker's interpreter lock nor its share of
the processor, and the worker never loads a model. Few requests may wait for it, which leaves threads for volunteers.
"""

import atexit
import json
import os
import subprocess
import sys
import time
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import BoundedSemaphore, Lock
from typing import Any

from compressor.errors import TerselyError

MAX_REQUESTS = 3
ANSWER_SECONDS = 20.0
START_SECONDS = 60.0


class Unavailable(Exception):
    """The engine gave no answer; the same question may get one later."""


class Busy(Unavailable):
    def __init__(self) -> None:
        super().__init__("The compressor is busy with other people's text. Please try again in a moment.")


class TooSlow(Unavailable):
    pass


class EngineProcess:
    def __init__(self, answer_seconds: float = ANSWER_SECONDS, start_seconds: float = START_SECONDS) -> None:
        self.answer_seconds, self.start_seconds = answer_seconds, start_seconds
        self.child: subprocess.Popen[bytes] | None = None
        self._connection: Connection | None = None
        self._places = BoundedSemaphore(MAX_REQUESTS)
        self._turn = Lock()

    def ask(self, question: dict[str, Any]) -> dict[str, Any]:
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            if not self._turn.acquire(timeout=self.answer_seconds):
                raise Busy
            try:
                answer = self._exchange(json.dumps(question).encode())
            finally:
                self._turn.release()
        finally:
            self._places.release()
        if "error" in answer:
            raise TerselyError(answer["error"])
        if "fault" in answer:
            raise Unavailable("The compressor failed on this text. The server's log says where.")
        return answer

    def _exchange(self, question: bytes) -> dict[str, Any]:
        # A second try, since the child may have been killed, or have left for want of work.
        for _ in range(2):
            deadline = time.monotonic() + self.answer_seconds + (0 if self._connection else self.start_seconds)
            try:
                connection = self._connection or self._start()
                connection.send_bytes(question)
                if connection.poll(deadline - time.monotonic()):
                    return json.loads(connection.recv_bytes())
            except (EOFError, OSError):
                self.stop()
                continue
            self.stop()
            raise TooSlow(f"That took over {self.answer_seconds:g} seconds. Try less text, or fewer systems.")
        raise Unavailable("The compressor stopped unexpectedly. The server may be short of memory.")

    def _start(self) -> Connection:
        ours, theirs = Pipe()
        with theirs:
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.child", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                # Out of reach of Ctrl-C. A session of its own would give it a full share of the processor again.
                process_group=0,
            )
        self._connection = ours
        return ours

    def stop(self) -> None:
        if self._connection:
            self._connection.close()
        if self.child:
            self.child.kill()
            self.child.wait()
        self.child = self._connection = None


engine = EngineProcess()
atexit.register(engine.stop)
