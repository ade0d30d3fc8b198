"""What Tersely knows about one language. The defaults suit any language, and take what they can from spaCy."""

import re
import runpy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from compressor.punctuation import STOPS
from compressor.tokens import Token

RIGHT_TO_LEFT = frozenset({"ar", "arc", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "syr", "ug", "ur", "yi"})
ACADEMIC_TITLES = frozenset({"prof.", "dr."})


def spacy_tokenizer(code: str) -> Any:
    """spaCy's rules for the language, which are those that its parser was trained with."""
    import spacy

    nlp: Any = spacy.blank(code)
    tokenizer, stops = nlp.tokenizer, [stop for stop in STOPS if not stop.isascii()]
    tokenizer.suffix_search = spacy.util.compile_suffix_regex([*nlp.Defaults.suffixes, *stops]).search
    tokenizer.rules = without_emoticons(tokenizer.rules)
    return tokenizer


def without_emoticons(rules: dict[str, Any]) -> dict[str, Any]:
    """Emoticons such as "8)" and "):" would swallow the brackets of ordinary text."""
    return {text: rule for text, rule in rules.items() if not re.search("[()]", text)}


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    parser: str | None = None  # The spaCy model that is used unless another is named.
    negations: frozenset[str] = frozenset()

    # Tokens. Without a tokenizer, or without spaCy's data, plain rules cut at punctuation.
    tokenizer: Callable[[str], Any] | None = spacy_tokenizer
    unspaced: bool = False  # Each character is a token, and no space is printed between two of them.

    # Sentences
    stops: frozenset[str] = frozenset()  # Marks that end a sentence in this language alone.
    titles: frozenset[str] = ACADEMIC_TITLES  # Abbreviations that never end a sentence.
    closers: frozenset[str] = frozenset()  # Abbreviations that often do.
    before_numbers: frozenset[str] = frozenset()  # The "no" of "No. 5".
    quotatives: frozenset[str] = frozenset()  # After a quotation, these make all of it a part of their sentence.

    # Printing
    article_before: Callable[[Sequence[Token], int], str | None] | None = None  # For mending a/an.
    clitics: bool = False  # "'s" and its like lean on the word before them.
    elides: bool = False  # "l'" and its like lean on the word after them.
    spaced_marks: frozenset[str] = frozenset()  # Marks that have a space on both sides.
    capitals: tuple[tuple[str, str], ...] = ()  # Openings of words whose capital is not Unicode's usual one.

    @property
    def is_right_to_left(self) -> bool:
        return self.code in RIGHT_TO_LEFT

    @cached_property
    def spacy_data(self) -> Path | None:
        """The folder of spaCy's data for this language, found without the seconds that importing spaCy takes."""
        package = find_spec("spacy")
        assert package
        folder = Path(package.origin or "").with_name("lang") / self.code
        return folder if self.code.isalpha() and (folder / "stop_words.py").is_file() else None

    @cached_property
    def function_words(self) -> frozenset[str]:
        """spaCy's stop words."""
        return frozenset(
            runpy.run_path(str(self.spacy_data / "stop_words.py"))["STOP_WORDS"] if self.spacy_data else ()
        )
