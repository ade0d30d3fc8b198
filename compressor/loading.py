"""Reading a model's file once in a process."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

Loaded = TypeVar("Loaded")


def until_changed(load: Callable[[Path], Loaded], files: int = 4) -> Callable[[Path], Loaded]:
    """Remember what the last few files gave, each until it is written again."""
    remembered = lru_cache(maxsize=files)(lambda path, _modified: load(path))
    return lambda path: remembered(path, path.stat().st_mtime_ns if path.exists() else 0)
