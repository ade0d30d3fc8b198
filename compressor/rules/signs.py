"""Signs that stand for words, as in "p < .05". A parser takes most for punctuation, so spelling finds them."""

from collections.abc import Iterator
from itertools import groupby

from compressor.parsing import ParsedSentence
from compressor.punctuation import is_word
from compressor.rules.clauses import Finding, all_together, needs, rule

_BOUNDING = "<>≤≥≦≧⩽⩾≠≈~∼±"
_SIGNS = f"{_BOUNDING}=+×÷−"
_OPERANDS = ("NOUN", "PROPN", "NUM", "SYM", "X")


@rule("sign", "A sign such as “<”, “=” or “°” stays or goes with what it works on.")
def sign(s: ParsedSentence) -> Iterator[Finding]:
    for signs in _runs(s):
        left, whole = signs.start - 1, [*signs, *_operand(s, signs)]
        if left < 0 or not is_word(s.words[left]):
            yield signs[0], all_together(whole)
        elif s.pos[left] in _OPERANDS:
            yield signs[0], all_together([left, *whole])
        else:
            yield signs[0], [*all_together(whole), needs(left, signs[0])]
    for index, word in enumerate(s.words[1:], 1):
        if word in ("°", "°C", "°F"):
            scale = [index + 1] if s.words[index + 1 : index + 2] in (("C",), ("F",)) else []
            yield index, all_together([index - 1, index, *scale])
        elif word == ">" and index + 1 < len(s):
            yield index, [(~(index - 1), ~(index + 1), index)]  # "File > Export"


def bounding_signs(s: ParsedSentence) -> Iterator[tuple[range, int]]:
    """The signs that say "less than", "about" or "or more", each with its number."""
    for signs in _runs(s):
        if _is_suffix(s, signs):
            yield signs, signs.start - 1
        elif s.words[signs[0]][0] in _BOUNDING:
            yield from ((signs, index) for index in _operand(s, signs) if any(map(str.isdigit, s.words[index])))


def _runs(s: ParsedSentence) -> Iterator[range]:
    for is_sign, run in groupby(range(len(s)), lambda index: not s.words[index].strip(_SIGNS) or _is_minus(s, index)):
        if is_sign:
            members = list(run)
            near = "".join(s.words[max(0, members[0] - 1) : members[-1] + 3])
            # Away from any number, a ">" is as likely to mark a quotation, or the way to a page.
            if any(s.words[index].strip(">") for index in members) or any(map(str.isdigit, near)):
                yield range(members[0], members[-1] + 1)


def _is_minus(s: ParsedSentence, index: int) -> bool:
    return s.words[index] in ("-", "–") and s.tags[index : index + 2] == ("SYM", "CD")


def _is_suffix(s: ParsedSentence, signs: range) -> bool:
    return signs.start > 0 and s.words[signs[0]] == "+" and s.tags[signs.start - 1] == "CD" and not _follows(s, signs)


def _follows(s: ParsedSentence, signs: range) -> bool:
    return s.tags[signs.stop : signs.stop + 1] in (("CD",), ("$",))


def _operand(s: ParsedSentence, signs: range) -> list[int]:
    """The word after a sign, with any currency sign between them."""
    end = signs.stop + (s.tags[signs.stop : signs.stop + 1] == ("$",))
    is_open = _is_suffix(s, signs) or end >= len(s) or not is_word(s.words[end])
    return [] if is_open else list(range(signs.stop, end + 1))
