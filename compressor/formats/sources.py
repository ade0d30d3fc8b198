"""Opening a path, some bytes or a pipe as text, in bounded memory."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import select
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from compressor.errors import TerselyError, flag
from compressor.formats.encoding import find_encoding
from compressor.formats.records import Limits, clean, visible

Source = str | os.PathLike[str] | bytes | IO[bytes]

HEAD_BYTES = 1 << 16
MAX_LINE = 1_000_000
TOO_LONG = f"The line is longer than the limit of {MAX_LINE:,} characters."

_PACKED: dict[bytes, Any] = {rb"\x1f\x8b": gzip.open, rb"\xfd7zXZ": lzma.open, rb"BZh\d1AY&SY": bz2.open}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, OSError)


@dataclass
class Allowance:
    """Counts bytes as they are unpacked, since an archive can misstate its size."""

    limits: Limits | None = None
    used: int = 0

    def spend(self, size: int, name: str) -> None:
        self.used += size
        if self.limits and self.used > self.limits.unpacked_bytes:
            raise TerselyError(f"{name} unpacks to more than the limit of {megabytes(self.limits.unpacked_bytes)}.")


def megabytes(size: int) -> str:
    return f"{size / 1e6:,g} MB"


class _Metered(io.RawIOBase):
    """A stream that is counted as it is read. Its first read takes all that will come soon, to guess from."""

    def __init__(self, stream: Any, name: str, allowance: Allowance) -> None:
        self.stream, self.label, self.allowance, self.has_begun = stream, name, allowance, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        read, data = getattr(self.stream, "read1", self.stream.read), b""
        try:
            while (room := len(buffer) - len(data)) and (more := read(room)):
                data += more
                if self.has_begun or (b"\n" in data and self._would_wait()):
                    break
        except _DAMAGE as error:
            raise TerselyError(f"{self.label} is damaged or cut short ({error}).") from error
        self.allowance.spend(len(data), self.label)
        buffer[: len(data)], self.has_begun = data, True
        return len(data)

    def _would_wait(self) -> bool:
        """Whoever writes to a pipe may want an answer to the first line before sending a second."""
        try:
            return isinstance(self.stream, io.BufferedReader) and not select.select([self.stream], [], [], 0.05)[0]
        except (OSError, ValueError):
            return False


def _unpacked(stream: IO[bytes], name: str, allowance: Allowance) -> Any:
    """Of a packed file, only the unpacked bytes count against the allowance."""
    raw = io.BufferedReader(metered := _Metered(stream, name, Allowance(allowance.limits)), HEAD_BYTES)
    if unpack := next((unpack for magic, unpack in _PACKED.items() if re.match(magic, raw.peek())), None):
        return io.BufferedReader(_Metered(unpack(raw), name, allowance), HEAD_BYTES)
    allowance.spend(metered.allowance.used, name)
    metered.allowance = allowance
    return raw


class Input:
    """One file, unpacked if need be. `sample` is its beginning, for guessing; `lines` reads all of it, once."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str = "", allowance: Allowance | None = None) -> None:
        self.name, self.told_encoding, self.allowance = name, encoding, allowance or Allowance()
        self._stream, self._raw = stream, _unpacked(stream, name, self.allowance)
        self._head = self._raw.peek()
        self._is_plain = self._head[: HEAD_BYTES - 256].isascii() and 0 not in self._head  # Its end may cut a letter.
        self.is_zip = self._head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        path = PurePosixPath(re.sub(r"\.(gz|xz|bz2)$", "", name, flags=re.IGNORECASE))
        self.stem, self.suffix = str(path).removesuffix(path.suffix), path.suffix.lower()

    @cached_property
    def binary(self) -> IO[bytes]:
        """The whole file with random access, which a zip needs."""
        if self._stream.seekable() and self._raw.raw.stream is self._stream:
            return self._stream
        data = self._raw.read(Limits.file_bytes + 1)
        if len(data) > Limits.file_bytes:
            raise TerselyError(f"{self.name} is larger than the limit of {megabytes(Limits.file_bytes)}.")
        return io.BytesIO(data)

    @cached_property
    def encoding(self) -> str:
        """As the file's beginning shows it. If that is plain ASCII, `pieces` may yet find another."""
        return find_encoding(self._head[:512] if self._is_plain else self._head, self.name, self.told_encoding)

    @cached_property
    def sample(self) -> list[str]:
        text = visible(self._head.decode(self.encoding, "replace"))
        lines = re.split(r"\r\n|\r|\n", text)
        return lines[:-1] if len(lines) > 1 and (len(self._head) >= HEAD_BYTES or not lines[-1]) else lines

    def pieces(self) -> Iterator[str]:
        """The text by lines, with their ends; a very long line comes in several pieces."""
        is_open = self.encoding == "utf-8" and self._is_plain and not self.told_encoding
        text = io.TextIOWrapper(self._raw, self.encoding, "surrogateescape" if is_open else "strict")  # Loses no byte.
        raw = partial(str.encode, errors="surrogateescape")
        try:
            for line in (lines := iter(partial(text.readline, MAX_LINE + 1), "")):
                if is_open and not line.isascii():
                    ahead = [line, *islice(lines, 20 * self._stream.seekable())]  # A pipe may be waiting for an answer.
                    self.encoding = find_encoding(self._head[:256] + raw("".join(ahead)), self.name)
                    yield from codecs.iterdecode(map(raw, chain(ahead, lines)), self.encoding)
                else:
                    yield line
        except UnicodeError as error:
            cause = f"{self.name} is not all {self.encoding} text{_near(error)}"
            raise TerselyError(f"{cause}: save it as UTF-8, or name its encoding{flag('--encoding')}.") from error

    def lines(self) -> Iterator[tuple[int, str | None]]:
        """Numbered lines without their ends; None stands for one that is too long to hold."""
        pieces = self.pieces()
        for number, piece in enumerate(pieces, 1):
            if len(piece.removesuffix("\n")) > MAX_LINE:
                yield number, None
                next((rest for rest in chain([piece], pieces) if rest.endswith("\n")), None)
            else:
                yield number, piece.removesuffix("\n").strip("\ufeff\x1a")


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    words = clean(error.object[max(0, error.start - 24) : error.start + 24].decode(error.encoding, "replace"))
    return " (it ends in the middle of a character)" if "end of data" in error.reason else f" (near “{words}”)"


def source_name(source: Source, name: str = "") -> str:
    if name:
        return name
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else Path(source).name
    own = getattr(source, "name", "")
    return Path(own).name if own and isinstance(own, str) else "input"


@contextmanager
def open_input(source: Source, name: str = "", encoding: str = "", limits: Limits | None = None) -> Iterator[Input]:
    name = source_name(source, name)
    with ExitStack() as stack:
        stream: Any = io.BytesIO(source) if isinstance(source, bytes) else sys.stdin.buffer if source == "-" else source
        if isinstance(stream, str | os.PathLike):
            try:
                stream = stack.enter_context(Path(stream).open("rb"))
            except OSError as error:
                raise TerselyError(f"Cannot read {stream}: {error.strerror}.") from error
        if limits and stream.seekable():
            if stream.seek(0, os.SEEK_END) > limits.file_bytes:
                raise TerselyError(f"{name} is larger than the limit of {megabytes(limits.file_bytes)}.")
            stream.seek(0)
        yield Input(stream, name, encoding, Allowance(limits))


def read_lines(source: Source, encoding: str = "", name: str = "") -> Iterator[str]:
    """Decoded lines without their ends. One of over a million characters comes in pieces, cut at spaces."""
    with open_input(source, name, encoding) as file:
        carried = ""
        for piece in file.pieces():
            line, carried = carried + piece, ""
            if len(piece) > MAX_LINE and not piece.endswith("\n") and " " in piece:
                line, _, carried = line.rpartition(" ")
            yield line.removesuffix("\n").lstrip("\ufeff")
        if carried:
            yield carried
