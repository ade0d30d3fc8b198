"""Cut running text into sentences, by rules on its tokens, so that no model has to be loaded."""

import re
from collections.abc import Iterator, Sequence

from compressor.languages import Language, get_language
from compressor.parsing.tokenising import tokenise, with_last_stop
from compressor.punctuation import Side, is_mark, is_stop, pairs, plain, sides
from compressor.tokens import Token

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
# Quotes are paired within stretches of this many tokens, so that a huge paragraph takes linear time.
_STRETCH = 2_000
_LONGEST_ASIDE = 40
_LONGEST_QUOTATION = 300


def paragraphs_of(text: str) -> list[str]:
    return [paragraph for paragraph in _PARAGRAPH_BREAK.split(text) if paragraph.strip()]


def split_sentences(text: str, *, pretokenized: bool = False, language: str = "en") -> Iterator[list[Token]]:
    """The sentences of running text. A blank line always ends a sentence; a single line break is a space."""
    for paragraph in paragraphs_of(text):
        sentences = split_paragraph(tokenise(paragraph, pretokenized=pretokenized, language=language), language)
        yield from sentences if pretokenized else map(with_last_stop, sentences)


def split_paragraph(tokens: Sequence[Token], language: str = "en") -> Iterator[list[Token]]:
    caseless = not any(token.text[0].isupper() for token in tokens)
    start = 0
    for end in [*_ends(tokens, caseless, get_language(language)), len(tokens)]:
        if end > start:
            yield [*tokens[start : end - 1], Token(tokens[end - 1].text, "")]
        start = end


def _ends(tokens: Sequence[Token], caseless: bool, language: Language) -> Iterator[int]:
    closing, in_aside = _closers_and_asides(tokens, language)
    for index, token in enumerate(tokens):
        if not (is_stop(token.text) or token.text.endswith(".") or token.text in language.stops):
            continue
        end = index + 1
        while end in closing:
            end += 1
        if end < len(tokens) and end not in in_aside and _ends_sentence(tokens, index, end, caseless, language):
            yield end


def _closers_and_asides(tokens: Sequence[Token], language: Language) -> tuple[set[int], set[int]]:
    closing: set[int] = set()
    in_aside: set[int] = set()
    for offset in range(0, len(tokens), _STRETCH):
        stretch = tokens[offset : offset + _STRETCH]
        closing.update(offset + index for index, side in sides(stretch).items() if side is Side.CLOSE)
        for left, right in pairs(stretch):
            if plain(stretch[left].text) in "([（" and right - left <= _LONGEST_ASIDE:
                in_aside.update(range(offset + left + 1, offset + right + 1))
            following = stretch[right + 1].text if right + 1 < len(stretch) else ""
            if following in language.quotatives and right - left <= _LONGEST_QUOTATION:
                in_aside.update(range(offset + left + 1, offset + right + 2))
    return closing, in_aside


def _ends_sentence(tokens: Sequence[Token], stop: int, end: int, caseless: bool, language: Language) -> bool:
    text = tokens[stop].text
    if tokens[end].text[0] in ",;:" or is_stop(tokens[end].text):
        return False
    words = [token.text for token in tokens[end : end + 5] if not is_mark(token.text)]
    if not words:
        return False
    following, before = words[0], tokens[stop - 1].text.lower() if stop else ""
    # A name is seldom a function word, so one with a capital opens a sentence.
    opens = following.istitle() and following.lower() in language.function_words
    if text in ("...", "…"):
        return opens and following != "I"
    if f"{before}{text}" in language.titles:
        return False
    if is_stop(text) or text in language.stops:
        numbering = (stop == 1 and before.isdigit()) or (before in language.before_numbers and following[0].isdigit())
        return not numbering and (caseless or not following.islower())
    if text[-2].isdigit():  # An ordinal has few digits, and follows an article or a preposition.
        return (
            not following.islower() if len(text) > 4 else opens and stop > 0 and before not in language.function_words
        )
    if text in language.titles or (len(text) == 2 and end == stop + 1 and len(following) == 1):
        return False
    if text in language.closers and end == stop + 1 and not opens:
        # "Brill & Co. Profits fell", but not "Brill & Co. Chairman Ann Lee".
        return [token.text for token in tokens[end : end + 2]] == words[:2] and _is_clause(words)
    return opens


def _is_clause(words: list[str]) -> bool:
    return len(words) > 1 and words[0].istitle() and words[1].islower()
