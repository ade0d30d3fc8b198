"""Which encoding a file is in, by chardet. (charset-normalizer takes some sound UTF-8 for Windows-1252.)"""

import codecs
from typing import Any

from compressor.errors import WARN, TerselyError, flag

# Not Mac Roman or Windows-1250: chardet takes too many Windows-1252 files with a few accents for those.
ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"windows-125{digit}" for digit in range(1, 7)),
    *("koi8-r", "cp932", "gb18030", "big5", "cp949"),
)
_OTHER_FILES = {
    b"%PDF": "a PDF; save its text as plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .xlsx, CSV or plain text",
    b"PK\x03\x04": "a zip or an Office file; give plain text, which may be .gz or .xz",
    b"{\\rtf": "rich text; save it as plain text",
    b"PAR1\x15": "a Parquet file; save it as JSON Lines or CSV",
}


def find_encoding(head: bytes, name: str, told: str = "") -> str:
    """The encoding of a file that begins with `head`. Refuses one that is not text."""
    import chardet

    if kind := next((kind for start, kind in _OTHER_FILES.items() if head.startswith(start)), None):
        raise TerselyError(f"{name} is {kind}.")
    if told:
        try:
            b"\n".decode(told, "replace")
        except (LookupError, ValueError):
            raise TerselyError(f"There is no encoding called '{told}'. Try utf-8, utf-16 or windows-1252.") from None
        return told
    # The part that shows the encoding is short, so that a stray line further on cannot outvote UTF-8.
    rest = head.lstrip(bytes(range(1, 128)))
    part = rest and head[-len(rest) - 256 :][:512]
    found = chardet.detect(part, include_encodings=("ascii", *ENCODINGS), no_match_encoding=None)["encoding"]
    if not found:
        raise TerselyError(f"{name} is a binary file, not text. If it is text, name its encoding{flag('--encoding')}.")
    found = found.lower().replace("ascii", "utf-8")
    if not found.startswith("utf"):
        advice = f"If its text looks wrong, save all of it as UTF-8, or name its encoding{flag('--encoding')}."
        WARN.get()(UnicodeWarning(f"{name} was taken for {found}. {advice}"))
    return found


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


LENIENT = "tersely-windows-1252"  # An error handler that 0.1.0 released. Tersely itself does not use it.
codecs.register_error(LENIENT, _as_windows_1252)
