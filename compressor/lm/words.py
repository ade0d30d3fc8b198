"""The one spelling of a token that training and scoring share."""

import re
from functools import lru_cache

from compressor.folding import fold

START = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
NUMBER = "<num>"
YEAR = "<year>"

A_YEAR = re.compile(r"(1[5-9]|20)\d\d")
A_NUMBER = re.compile(r"[-+.]?\d+([.,:/]\d+)*")
# An ARPA file separates words with white space, and KenLM ends a word at NUL.
UNWRITABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff]")


@lru_cache(maxsize=1 << 13)
def normalise(token: str) -> str:
    """Spell one token as one word of a model: folded, with years and other numbers as two classes."""
    word = fold(token)
    if not word or word in (START, END) or UNWRITABLE.search(word):
        return UNKNOWN
    if A_YEAR.fullmatch(word):
        return YEAR
    return NUMBER if A_NUMBER.fullmatch(word) else word
