from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Row = TypeVar("Row")
# Few enough rows that the transaction which writes them never keeps an annotator or a volunteer waiting.
ROWS_PER_WRITE = 200


def in_batches(rows: Iterable[Row], size: int = ROWS_PER_WRITE) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch
