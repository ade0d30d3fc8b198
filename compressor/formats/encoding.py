"""Finding a file's encoding from its first bytes."""

import codecs
import re

from compressor.errors import TerselyError

LENIENT = "tersely-windows-1252"

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
]
_OTHER_FILES = {
    b"%PDF": "a PDF; save its text as plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .xlsx, CSV or plain text",
    b"{\\rtf": "rich text; save it as plain text",
    b"PAR1\x15": "a Parquet file; save it as JSON Lines or CSV",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
# Read as Windows-1252, other alphabets give runs of accents, and Mac or DOS accents give symbols inside words.
_NOT_WESTERN = re.compile(
    rb"[\xa1-\xff]{5}|[\x81\x8d\x8f\x90\x9d]|[a-z][\x82\x83\x87\x88\x89\x8a\x8e\x9f]|[a-z]\xd5s\b"
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """A file can be plain ASCII for megabytes before its first Windows quote or accent."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(LENIENT, _as_windows_1252)


def find_encoding(head: bytes, name: str, told: str = "") -> str:
    """The encoding of a file that begins with `head`. Refuses one that is not text."""
    for start, kind in _OTHER_FILES.items():
        if head.startswith(start):
            raise TerselyError(f"{name} is {kind}.")
    encoding = _checked(told) if told else _guess(head)
    text = head.decode(encoding, "replace")
    if len(_CONTROL.findall(text)) > max(1, len(text) // 200) or (text and not text.strip("\x00")):
        raise TerselyError(f"{name} is a binary file, not text." if not told else f"{name} is not {told} text.")
    if not told and encoding == "windows-1252" and _NOT_WESTERN.search(head):
        raise TerselyError(f"{name} is not UTF-8, UTF-16 or Windows-1252: name its encoding, or save it as UTF-8.")
    return encoding


def _checked(encoding: str) -> str:
    try:
        b"\n".decode(encoding, "replace")
    except (LookupError, ValueError):
        raise TerselyError(f"There is no encoding called '{encoding}'. Try utf-8, utf-16 or windows-1252.") from None
    return encoding


def _guess(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 16, 8 * min(even, odd), 1):
        return "utf-16-le" if odd > even else "utf-16-be"
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    broken = text.count("\ufffd") - head.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return "windows-1252" if broken > sound else "utf-8"
