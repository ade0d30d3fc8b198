import re
import threading
from functools import cache, lru_cache
from typing import Any

from compressor.punctuation import CLITICS, PENN
from compressor.tokens import Token

# spaCy's affix search is quadratic in the length of a run without spaces.
_LONGEST_SPLIT_RUN = 200
# spaCy remembers every string that it meets, so a long-lived process starts afresh now and then.
_MOST_REMEMBERED_STRINGS = 100_000
_ABBREVIATIONS = "Capt. Col. Cpl. Det. Fr. Hon. Insp. Lt. Maj. Pres. Rt. Sgt. Sr. Supt. Ave. Blvd. approx. Fig. pp."

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_COMBINING = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0e7f\u200c\u200d"
_LETTERS = rf"(?:(?![{_UNSPACED}])[\w{_COMBINING}])+"
_EMOJI_TAIL = r"(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"
_PLAIN_TOKEN = re.compile(
    rf"{_LETTERS}(?:(?:[-'’]|(?<=\d)[.,:](?=\d)){_LETTERS})*|\.{{2,}}|[\U0001f1e6-\U0001f1ff]{{2}}|.{_EMOJI_TAIL}"
)
_CONTINUES_EMOJI = re.compile("[\u200d\ufe0f\U0001f3fb-\U0001f3ff]")
_FLAG_HALF = re.compile("[\U0001f1e6-\U0001f1ff]")
_lock = threading.Lock()


def is_english(language: str) -> bool:
    return re.split("[-_]", language.lower())[0] in ("en", "eng", "english")


def tokenise(text: str, *, pretokenized: bool = False, language: str = "en") -> list[Token]:
    """Cut text into tokens. Pretokenised text is cut at spaces only; another language gets plain rules."""
    runs = text.split()
    if pretokenized:
        tokens = [Token(run) for run in runs]
    else:
        split = _split_english if is_english(language) else _split_plain
        tokens = [token for run in runs for token in (split(run) if len(run) <= _LONGEST_SPLIT_RUN else _long(run))]
    if tokens:
        tokens[-1] = Token(tokens[-1].text, "")
    return tokens


def _long(run: str) -> tuple[Token, ...]:
    return (Token(run),) if run.isascii() else _split_plain(run)


def _split_plain(run: str) -> tuple[Token, ...]:
    return _as_tokens(_PLAIN_TOKEN.findall(run))


@lru_cache(maxsize=50_000)
def _split_english(run: str) -> tuple[Token, ...]:
    with _lock:
        tokenizer = english_tokenizer()
        if run.isalpha() and run not in tokenizer.rules:
            return (Token(run),)
        if len(tokenizer.vocab.strings) > _MOST_REMEMBERED_STRINGS:
            english_tokenizer.cache_clear()
        texts = [token.text for token in tokenizer(run.encode(errors="replace").decode())]
    return _as_tokens(texts if run.isascii() else _rejoin_emoji(texts))


def _rejoin_emoji(texts: list[str]) -> list[str]:
    joined = texts[:1]
    for text in texts[1:]:
        flag = _FLAG_HALF.fullmatch(joined[-1]) and _FLAG_HALF.fullmatch(text)
        if flag or _CONTINUES_EMOJI.match(text) or joined[-1].endswith("\u200d"):
            joined[-1] += text
        else:
            joined.append(text)
    return joined


def _as_tokens(texts: list[str]) -> tuple[Token, ...]:
    return (*(Token(text, "") for text in texts[:-1]), Token(texts[-1]))


@cache
def english_tokenizer() -> Any:
    """spaCy's English rules, except that a hyphenated word stays whole, as in the Penn Treebank and the corpora."""
    from spacy.attrs import ORTH
    from spacy.lang.char_classes import HYPHENS
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    defaults: Any = English.Defaults
    infixes = [rule for rule in defaults.infixes if HYPHENS not in rule and r"[+\-\*^]" not in rule]
    whole = [*PENN, *CLITICS, *_ABBREVIATIONS.split(), "id", "Id", "wed", "Wed"]
    # Emoticons such as "8)" and "):" would swallow the brackets of ordinary text.
    rules = {text: rule for text, rule in defaults.tokenizer_exceptions.items() if not re.search("[()]", text)}
    return Tokenizer(
        Vocab(),
        rules=rules | {text: [{ORTH: text}] for text in whole},
        prefix_search=compile_prefix_regex(["``", "''", "--+", *defaults.prefixes]).search,
        suffix_search=compile_suffix_regex(["''", "--+", *defaults.suffixes]).search,
        infix_finditer=compile_infix_regex([*infixes, "--+|[—―]|(?<![0-9])–"]).finditer,
        url_match=defaults.url_match,
    )
