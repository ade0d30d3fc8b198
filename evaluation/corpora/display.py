"""Gold and outputs as people read them."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from django.utils.safestring import SafeString, mark_safe

from compressor.parsing import tokenise
from compressor.printing import print_kept, print_plan, spaces_before
from compressor.rules import RULES
from compressor.tokens import Token

if TYPE_CHECKING:
    from .models import Gold, Output, Sentence


def rule_in_words(name: str) -> str:
    """A rule's own sentence; or its name, if it is another package's or an earlier release's."""
    from compressor.choosing import MIN_LENGTH
    from compressor.discourse.rules import CENTRE, CHAIN

    known = RULES | {rule.name: rule for rule in (MIN_LENGTH, CENTRE, CHAIN)}
    return known[name].says if name in known else name.replace("_", " ")


def display_text(sentence: "Sentence", version: "Gold | Output", *, uniform: bool = False) -> str:
    """A compression to read. Imported text stays as given, unless `uniform` asks for one typography, as studies do."""
    if version.text and not uniform:
        return version.text
    language = sentence.corpus.language
    tokens = tokenise(version.text, language=language) if version.kept is None else sentence.tokens
    return print_kept(tokens, version.kept, articles=True, uniform=uniform, language=language)


def spaced_words(tokens: Sequence[Token], language: str = "en") -> list[str]:
    """Each token as it is shown on its own, after the space that comes before it, if any."""
    plan = print_plan(tokens, language=language)
    return [" " * space + piece.text for space, piece in zip(spaces_before(plan), plan, strict=True)]


def strike_words(words: Sequence[str], kept: Iterable[int]) -> SafeString:
    chosen, parts = set(kept), []
    for is_kept, indices in groupby(range(len(words)), chosen.__contains__):
        text = escape("".join(words[index] for index in indices))
        parts.append(text if is_kept else f"{' ' * text.startswith(' ')}<del>{text.lstrip(' ')}</del>")
    return mark_safe("".join(parts))


def strike(tokens: Sequence[Token], kept: Iterable[int], language: str = "en") -> SafeString:
    """The whole sentence as HTML, with what was deleted struck through."""
    return strike_words(spaced_words(tokens, language), kept)
