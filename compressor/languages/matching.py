"""A system works in one language. What to say when it is given another."""

import unicodedata
from collections.abc import Iterable, Sequence

from compressor.errors import TerselyError, flag
from compressor.languages import ENGLISH, LANGUAGES, Language, get_language
from compressor.tokens import Token


class LanguageWarning(UserWarning):
    """Text that no one marked seems to be in another language than the system's."""


def check_match(system: str, own: Language, code: str) -> None:
    """Refuse text that is marked with another language than the system's `own`."""
    if code and (language := get_language(code)).code != own.code:
        raise TerselyError(
            f"The system {system} compresses {own.name}, and this text is marked as {language.name}. "
            + way_forward(language)
        )


def way_forward(language: Language) -> str:
    if language is ENGLISH:
        return "Use a system for English, such as learned."
    if not language.parser:
        return "spaCy has no parser for it: use an endpoint, or import another system's outputs."
    command = flag(f"tersely train learned GOLD --language {language.code} --output FILE")
    return f"Train a system on {language.name} gold and use that{command}, or use an endpoint."


def foreign_warning(sentences: Iterable[Sequence[Token]], advice: str = "") -> str:
    """A warning about the first of these sentences that is plainly not English; empty if there is none."""
    for tokens in sentences:
        if is_plainly_foreign([token.text for token in tokens]):
            opening = "".join(token.text + token.space for token in tokens[:6]).strip()[:60]
            advice = advice or f"If it is not, give its language{flag('--language')}."
            return f"“{opening}…” does not look like English. {advice}"
    return ""


def is_plainly_foreign(texts: Sequence[str]) -> bool:
    """Most words are in another script, or far more are another language's function words than are English's."""
    words = [text for text in texts if text[:1].isalpha()]
    if sum(word.lower() in ENGLISH.function_words for word in words) >= 0.3 * len(words):
        return False
    if sum("LATIN" not in unicodedata.name(word[0], "") for word in words) > len(words) / 2:
        return True
    # Only the first word may have a capital, since the "La" or "Van" of a name says nothing.
    small, own = {words[0].lower(), *filter(str.islower, words)}, ENGLISH.function_words
    others = (language.function_words for language in LANGUAGES.values() if language.parser)
    return any(len(small & other - own) >= 3 * (1 + len(small & own - other)) for other in others)
