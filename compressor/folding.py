"""Spellings that count as the same token, for the language model and for scoring."""

import unicodedata
from functools import lru_cache

from compressor.punctuation import plain

MARKS = {"«": '"', "»": '"', "[": "(", "{": "(", "]": ")", "}": ")", "---": "--", "–": "--", "—": "--", "―": "--"}


@lru_cache(maxsize=1 << 13)
def fold(token: str) -> str:
    """A token in lower case, with one form for each kind of quote, bracket and dash."""
    word = plain(unicodedata.normalize("NFKC", token)).lower()
    return MARKS.get(word, word)
