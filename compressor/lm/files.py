"""Files that may be compressed, known by their first bytes rather than their names."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\x00": lzma.open, b"BZh91AY": bz2.open}
DAMAGED = (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile)


def _opener(path: Path) -> Callable[..., Any] | None:
    with path.open("rb") as file:
        head = file.read(8)
    return next((opener for magic, opener in OPENERS.items() if head.startswith(magic)), None)


def is_compressed(path: Path) -> bool:
    return _opener(path) is not None


def open_bytes(path: Path) -> IO[bytes]:
    return (_opener(path) or open)(path, "rb")
