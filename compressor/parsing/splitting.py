"""Cut running text into sentences, by rules on its tokens, so that no model has to be loaded."""

import re
from collections.abc import Iterator, Sequence

from compressor.parsing.tokenising import tokenise
from compressor.punctuation import Side, is_mark, is_stop, pairs, plain, sides
from compressor.tokens import Token

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
# Quotes are paired within stretches of this many tokens, so that a huge paragraph takes linear time.
_STRETCH = 2_000
_LONGEST_ASIDE = 40
_SENTENCE_OPENERS = frozenset(
    "A After Although An And As At But For He Her His However I If In It Its Meanwhile Now On Our She So Some That "  # noqa: SIM905
    "The Their Then There These They This Those We What When While Yet You".split()
)
_TITLES = frozenset({"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "v.", "vs.", "e.g.", "i.e."})
_BEFORE_NUMBERS = frozenset({"no", "nos", "vol", "art", "sec", "ch", "fig"})


def split_sentences(text: str, *, pretokenized: bool = False, language: str = "en") -> Iterator[list[Token]]:
    """The sentences of running text. A blank line always ends a sentence; a single line break is a space."""
    for paragraph in _PARAGRAPH_BREAK.split(text):
        yield from split_paragraph(tokenise(paragraph, pretokenized=pretokenized, language=language))


def split_paragraph(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    caseless = not any(token.text[0].isupper() for token in tokens)
    start = 0
    for end in [*_ends(tokens, caseless), len(tokens)]:
        if end > start:
            yield [*tokens[start : end - 1], Token(tokens[end - 1].text, "")]
        start = end


def _ends(tokens: Sequence[Token], caseless: bool) -> Iterator[int]:
    closing, in_aside = _closers_and_asides(tokens)
    for index, token in enumerate(tokens):
        if not (is_stop(token.text) or token.text.endswith(".")):
            continue
        end = index + 1
        while end in closing:
            end += 1
        if end < len(tokens) and end not in in_aside and _ends_sentence(tokens, index, end, caseless):
            yield end


def _closers_and_asides(tokens: Sequence[Token]) -> tuple[set[int], set[int]]:
    closing: set[int] = set()
    in_aside: set[int] = set()
    for offset in range(0, len(tokens), _STRETCH):
        stretch = tokens[offset : offset + _STRETCH]
        closing.update(offset + index for index, side in sides(stretch).items() if side is Side.CLOSE)
        for left, right in pairs(stretch):
            if plain(stretch[left].text) in "([" and right - left <= _LONGEST_ASIDE:
                in_aside.update(range(offset + left + 1, offset + right + 1))
    return closing, in_aside


def _ends_sentence(tokens: Sequence[Token], stop: int, end: int, caseless: bool) -> bool:
    text = tokens[stop].text
    if tokens[end].text[0] in ",;:" or is_stop(tokens[end].text):
        return False
    following = next((token.text for token in tokens[end : end + 4] if not is_mark(token.text)), None)
    if following is None:
        return False
    if not is_stop(text):
        initial = len(text) == 2 and end == stop + 1 and following in ("A", "I")
        return following in _SENTENCE_OPENERS and text not in _TITLES and not initial
    if text in ("...", "…"):
        return following in _SENTENCE_OPENERS and following != "I"
    before = tokens[stop - 1].text if stop else ""
    numbering = (stop == 1 and before.isdigit()) or (before.lower() in _BEFORE_NUMBERS and following[0].isdigit())
    return not numbering and (caseless or not following.islower())
