"""Finding which tokens of its source a compression keeps."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from compressor.punctuation import PENN
from compressor.tokens import Token

_PENN = {name: mark for name, mark in PENN.items() if name.islower()} | {"\\/": "/", "&amp;": "&"}
_PENN_PATTERN = re.compile("|".join(map(re.escape, _PENN)))
_MARKS = str.maketrans(
    dict.fromkeys('"“”„‟«»', "''") | dict.fromkeys("`´‘’‚‛‹›ʼ", "'") | dict.fromkeys("‐‑‒–—―−", "-") | {"\xad": ""}
)
_JOINT = re.compile(r"(?<=\w)([-‐–/$]|\.$)")
# A break in the run of kept tokens outweighs any number of differences in case.
_BREAK, _OTHER_CASE = 10_000, 1


class Alignment(NamedTuple):
    """The kept indices; or None, and the first word that the source does not have at that point."""

    kept: list[int] | None
    word: str = ""


class _Path(NamedTuple):
    cost: int
    token: int
    before: "_Path | None"


def align(tokens: Sequence[Token | str], text: str) -> Alignment:
    """Align `text` to the source's tokens, whatever its case, spacing, quote style and final stop.

    Characters are compared, not words, so the two sides need not be tokenised alike. Where a word repeats, the match
    with the fewest separate runs wins.
    """
    source = [token if isinstance(token, str) else token.text for token in tokens]
    words = text.split()
    result = _align(source, words, loose=False)
    if result.kept is None and (second := _align(source, words, loose=True)).kept:
        return second
    return result


def fit_tokens(tokens: list[Token], compressions: Sequence[str]) -> list[Token]:
    """Cut up just those compounds of which a compression keeps a part: "Prize" of "Prize-winning", say."""
    jointed = any(_JOINT.search(token.text) for token in tokens)
    misfits = [text for text in compressions if jointed and align(tokens, text).kept is None]
    if not misfits:
        return tokens
    owners, pieces = [], []
    for index, token in enumerate(tokens):
        *first, last = filter(None, _JOINT.split(token.text))
        pieces += [*(Token(text, "") for text in first), Token(last, token.space)]
        owners += [index] * (len(first) + 1)
    cut: set[int] = set()
    for text in misfits:
        if kept := align(pieces, text).kept:
            dropped = set(range(len(pieces))).difference(kept)
            cut |= {owners[piece] for piece in kept} & {owners[piece] for piece in dropped}
    parts = groupby(zip(owners, pieces, strict=True), key=lambda pair: pair[0])
    return [token for index, group in parts for token in ([p for _, p in group] if index in cut else [tokens[index]])]


def is_spelt_by(tokens: Sequence[Token] | Sequence[str], kept: Sequence[int], text: str) -> bool:
    """Whether `kept` are ascending indices of exactly the tokens that `text` shows."""
    if not kept or list(kept) != sorted(set(kept)) or kept[0] < 0 or kept[-1] >= len(tokens):
        return False
    return len(align([tokens[index] for index in kept], text).kept or ()) == len(kept)


@lru_cache(maxsize=50_000)
def _fold(word: str, loose: bool) -> str:
    """A word without what may differ. `loose` also takes " for ', -- for -, and a mended "an" for "a"."""
    folded = unicodedata.normalize("NFKC", word.translate(_MARKS)).casefold().replace(" ", "")
    folded = _PENN_PATTERN.sub(lambda match: _PENN[match[0]], folded)
    return re.sub(r"(['-])\1+|\b(a)n\b", r"\1\2", folded) if loose else folded


def _align(source: list[str], words: list[str], loose: bool) -> Alignment:
    folded = [_fold(word, loose) for word in words]
    target = "".join(folded)
    ends = list(accumulate(map(len, folded)))
    keys = [_fold(token, loose) for token in source]
    paths = _search(source, keys, target, dict(zip([0, *ends], [*words, ""], strict=True)))
    bare = len(target.removesuffix("."))
    # The stop may be the compression's own, or belong to an abbreviation that it ends with.
    for end in (len(target), len(target) + 1, bare):
        if end and end in paths:
            return Alignment(_indices(paths[end]))
    reached = max(paths)
    word = next((word for word, end in zip(words, ends, strict=True) if end > reached), "")
    return Alignment(None, word.strip(".,;:!?") or word)


def _search(source: list[str], keys: list[str], target: str, starts: dict[int, str]) -> dict[int, _Path]:
    """The cheapest way to spell each prefix of the target, and of the target with a full stop added."""
    best = {0: _Path(0, -1, None)}
    previous: dict[int, _Path] = {}
    stopped = target + "."
    for index, key in enumerate(keys):
        if not key:
            continue
        current = {}
        start = stopped.find(key)
        while 0 <= start < len(target):
            if start in best and (path := _extend(best[start], previous.get(start), _may_break(target, start, starts))):
                cost = path[0] + (start in starts and not starts[start].startswith(source[index])) * _OTHER_CASE
                current[start + len(key)] = _Path(cost, index, path[1])
            start = stopped.find(key, start + 1)
        for end, found in current.items():
            # On a tie the earliest word wins, but the last full stop: that one ends the sentence.
            if end not in best or found.cost < best[end].cost or (found.cost == best[end].cost and key == "."):
                best[end] = found
        previous = current
    return best


def _extend(anywhere: _Path, adjacent: _Path | None, may_break: bool) -> tuple[int, _Path] | None:
    if adjacent and (not may_break or adjacent.cost <= anywhere.cost + _BREAK):
        return adjacent.cost, adjacent
    return (anywhere.cost + _BREAK, anywhere) if may_break else None


def _may_break(target: str, position: int, starts: dict[int, str]) -> bool:
    """Tokens from different places never make one word: "the" and "re" are not "there"."""
    if position in starts or target.startswith("n't", position):
        return True
    pair = target[position - 1 : position + 1]
    return not pair.isalnum() or max(pair) >= "\u0e00"  # Thai, Chinese and Japanese put no spaces between words.


def _indices(path: _Path) -> list[int]:
    kept = []
    while path.before is not None:
        kept.append(path.token)
        path = path.before
    return kept[::-1]
