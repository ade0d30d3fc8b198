"""Text that is useless once cut: an address, path, tag, placeholder or code. Each is one token, so it stays whole."""

import re
from collections.abc import Iterator

_IN_ADDRESS = r"[^\s()<>\"“”`\u2014\u3000-\u9fff\uff00-\uffef]"
_ASIDE = rf"\({_IN_ADDRESS}*\)"
_NAME = "[A-Za-z0-9_]"
_IN_BRACES = r"[^{}\n\r\t]"
# ICU's {count, plural, one {…} other {…}}, six levels deep.
_MESSAGE = (
    r"\{ ?\w{1,60}, ?(?:plural|select|selectordinal|number|date|time)\b"
    + rf"(?:{_IN_BRACES}|\{{" * 5
    + rf"{_IN_BRACES}*+"
    + r"\})*+" * 5
    + r"\}"
)
_PLACEHOLDER = (
    r"[$#]?\{\{? ?[\w.:!#%\[\]-]{0,60} ?\}\}?"  # {name}, {0:.2f}, ${name}, #{name}, {{ name }}
    r"|(?<![\d%])%[A-Za-z_][A-Za-z0-9_]{1,60}%"  # %USER_NAME%
    rf"|(?<![\d%])%(?:\(\w{{1,60}}\)|\d\$)?[sd](?!{_NAME})"  # %s, %(name)s, %1$s
    rf"|(?<![A-Za-z0-9$])\$(?:[A-Za-z]{{4}}|[A-Za-z]{{0,3}}_){_NAME}{{0,60}}"  # $HOME, but not $US5
    rf"|{_MESSAGE}"
)
_IN_NAME = r"[^\W\u3000-\u9fff]"
_SPACED = r"[^\W\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7af]"  # A letter that would have a space between it and code.
_FILE = rf"(?:[.+@~$-]{{0,3}}{_IN_NAME}){{1,100}}+"
_FOLDER = rf"{_FILE}(?: {_FILE}| \(x86\)){{0,3}}"
_PATH = (
    rf"(?<![^\s(\[\"'“‘«=>\u3000-\u9fff])(?:(?:~|\.\.?)/|/(?!\d){_FILE}/)(?:{_FILE}/?){{1,40}}"
    rf"|(?<![A-Za-z0-9\\])(?:[A-Za-z]:|%\w{{1,60}}%|\\\\{_FILE})\\(?:{_FOLDER}\\){{0,40}}(?:{_FILE})?"
)
_TAG = r"""</?[A-Za-z][\w:-]{0,40}(?: [\w:-]{1,40}=(?:"[^"<\n\r\t]*"|'[^'<\n\r\t]*'|[^\s<>"']+)){0,20} ?/?>"""
_PHONE = (
    r"(?<![\w+.,/-])(?:\+\d(?:[ -]?(?:\(\d{1,4}\) ?)?\d){7,14}|\(\d{3}\) \d{3}-\d{4}"
    r"|(?<!\d )0[1-9](?: ?\d){8,9}(?! \d))"
)
# The plural of an abbreviation, such as Spanish "EE. UU.". spaCy has only that one, and is given no spaces.
_DOUBLED = r"\b(?P<first>[A-Z])(?P=first)\. (?P<second>[A-Z])(?P=second)\."
_VERBATIM = re.compile(
    # A backtick is also an opening quote, as in `this' and ``that''. Code ends with one, with no space before it.
    rf"(?<!`|{_SPACED})`(?![`\s])[^`\n\r\t]{{1,200}}(?<!\s)`(?!`|{_SPACED})"
    rf"|(?<![A-Za-z0-9])(?:[a-z]{{2,10}}://|www\.)(?:{_IN_ADDRESS}|{_ASIDE}){{1,2000}}(?<![.,;:!?'’\]])"
    r"|(?<![A-Za-z0-9_.+-])[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,8}"
    # "--word" is as often a dash, so a flag needs a value, or to be called one.
    r"|(?<![^\s(])--[a-z][a-z-]{1,40}(?:=[\w./-]{0,60}\w|(?= (?:flag|option|switch)\b))"
    rf"|(?<!{_NAME})[A-Za-z_](?:\.?{_NAME}){{0,60}}\(\)"  # close()
    rf"|{_PATH}|{_TAG}|{_PHONE}(?![A-Za-z0-9]|[.,]\d)|{_DOUBLED}"
    rf"|(?:(?<!{_NAME}){_NAME}{{1,60}})?(?:{_PLACEHOLDER})(?:{_PLACEHOLDER}|{_NAME}|[./-](?={_NAME}|\{{)){{0,60}}"
)
_SIGN = re.compile(r"[`{%@$</\\+]|--|\(\)|www\.|\b0\d|\d\) \d|[A-Z]{2}\. ")


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is verbatim."""
    position = 0
    for match in _VERBATIM.finditer(text) if _SIGN.search(text) else ():
        yield text[position : match.start()], False
        yield match[0], True
        position = match.end()
    yield text[position:], False
