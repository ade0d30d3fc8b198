"""English's tokens, and the abbreviations that decide where its sentences end."""

from typing import Any

from compressor.languages.language import without_emoticons
from compressor.punctuation import CLITICS, PENN

# Those that spaCy lacks.
_RANKS = ("Capt.", "Col.", "Cpl.", "Det.", "Fr.", "Hon.", "Insp.", "Lt.", "Maj.", "Pres.", "Rt.", "Sgt.", "Supt.")
_CITING = ("Fig.", "Figs.", "Eq.", "Eqs.", "pp.", "cf.", "viz.", "approx.")
_ABBREVIATIONS = (*_RANKS, *_CITING, "Sr.", "Ave.", "Blvd.", "al.")

TITLES = frozenset(
    {*_RANKS, *_CITING, "Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "Gen.", "Gov.", "Rep.", "Rev.", "Sen."}
    | {"v.", "vs.", "e.g.", "i.e."}
)
CLOSERS = frozenset({"Co.", "Corp.", "Inc.", "Ltd.", "Bros.", "Jr.", "al."})
BEFORE_NUMBERS = frozenset({"no", "nos", "vol", "art", "sec", "ch", "fig", "figs", "eq", "ref", "refs", "tab"})


def english_tokenizer(code: str = "en") -> Any:
    """spaCy's English rules, except that a hyphenated word stays whole, as in the Penn Treebank and the corpora."""
    from spacy.attrs import ORTH
    from spacy.lang.char_classes import HYPHENS
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    defaults: Any = English.Defaults
    infixes = [rule for rule in defaults.infixes if HYPHENS not in rule and r"[+\-\*^]" not in rule]
    whole = [*PENN, *CLITICS, *_ABBREVIATIONS, "id", "Id", "wed", "Wed"]
    return Tokenizer(
        Vocab(),
        rules=without_emoticons(defaults.tokenizer_exceptions) | {text: [{ORTH: text}] for text in whole},
        prefix_search=compile_prefix_regex(["``", "''", "--+", *defaults.prefixes]).search,
        suffix_search=compile_suffix_regex(["''", "--+", *defaults.suffixes]).search,
        infix_finditer=compile_infix_regex([*infixes, "--+|[—―]|(?<![0-9])–"]).finditer,
        url_match=defaults.url_match,
    )
