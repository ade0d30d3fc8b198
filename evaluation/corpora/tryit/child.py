"""The engine's own process. It answers its web worker's questions, one at a time, and ends when that worker does."""

import json
import os
import sys
import traceback
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

NICENESS = 10  # As the job workers have: any lower in rank, and a large run would starve this.
IDLE_SECONDS = 30 * 60


def listen(connection: Connection, questions: "SimpleQueue[bytes]") -> None:
    try:
        while True:
            questions.put(connection.recv_bytes())
    finally:
        os._exit(0)  # The worker has gone, however it died: stop even in the middle of an answer.


def reply(question: dict[str, Any]) -> dict[str, Any]:
    from compressor.errors import TerselyError

    from .answers import answer

    try:
        return answer(question)
    except TerselyError as error:
        return {"error": str(error)}
    except Exception as error:
        # The message might quote the user's text, which the log must not hold.
        print(f"The engine failed with {type(error).__name__}:", file=sys.stderr)
        traceback.print_tb(error.__traceback__)
        return {"fault": True}


def main() -> None:
    os.nice(NICENESS)
    connection = Connection(int(sys.argv[1]))
    questions: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=listen, args=[connection, questions], daemon=True).start()
    try:
        while True:
            question = json.loads(questions.get(timeout=IDLE_SECONDS))
            connection.send_bytes(json.dumps(reply(question)).encode())
    except (Empty, OSError):
        return


if __name__ == "__main__":
    main()
