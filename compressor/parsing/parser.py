import gc
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from compressor.errors import TerselyError
from compressor.languages import get_language, is_english
from compressor.parsing.install import find_parser, parser_name
from compressor.parsing.segmenting import spread_over, unspaced_text
from compressor.parsing.sentence import ENGLISH_LABELS, OTHER_LABELS, UNIVERSAL_LABELS, ParsedSentence
from compressor.printing import print_plan, spaces_before
from compressor.punctuation import is_clitic, plain
from compressor.settings import DISTILLED
from compressor.tokens import Token

BATCH_SENTENCES = 64
# spaCy remembers every string that it meets, so a long-lived process loads the model afresh now and then.
_MOST_NEW_STRINGS = 10_000
# A placeholder or some code, which a model would take for the mark that it begins with.
_STANDS_FOR_A_NAME = re.compile(r"[$#]?\{.*\}|`[^`]+`")


class Parser:
    """A spaCy model that parses the tokens that it is given, each list as exactly one sentence."""

    def __init__(self, name: str | None = None, language: str = "en") -> None:
        self.name, self.language = parser_name(name, language), get_language(language).code
        self._path = find_parser(self.name)
        self._lock = threading.Lock()
        self._segments = get_language(language).unspaced
        self._load()
        meta = self._nlp.meta
        self.signature = f"{meta['lang']}_{meta['name']}-{meta['version']}"
        self.licence = meta.get("license", "")

    def _load(self) -> None:
        import spacy

        try:
            self._nlp: Any = spacy.load(
                self._path, exclude=["ner", "senter", *(() if self._segments else ["tokenizer"])]
            )
        except (OSError, ValueError, ImportError) as error:
            cause = str(error).strip().splitlines()[0]
            raise TerselyError(f"The parser model {self.name} cannot be loaded: {cause}") from error
        if self._nlp.lang != self.language or not self._nlp.has_pipe("parser"):
            wanted = get_language(self.language).name
            raise TerselyError(
                f"The model {self.name} is not a{'n' * (wanted[0] in 'AEIO')} {wanted} dependency parser."
            )
        universal = {"obj", "case", "obl"} <= set(self._nlp.pipe_labels["parser"])
        self.labels = ENGLISH_LABELS if is_english(self.language) else UNIVERSAL_LABELS if universal else OTHER_LABELS
        self._string_limit = len(self._nlp.vocab.strings) + _MOST_NEW_STRINGS

    def _reload(self) -> None:
        self._nlp = None
        gc.collect()  # The pipeline refers to itself, and would otherwise sit in memory beside the new one.
        self._load()

    def parse(self, sentences: Iterable[Sequence[Token]]) -> Iterator[ParsedSentence]:
        """Parse lazily, in batches and in order."""
        remaining = iter(sentences)
        while batch := list(islice(remaining, BATCH_SENTENCES)):
            with self._lock:
                if self._nlp is None or len(self._nlp.vocab.strings) > self._string_limit:
                    self._reload()
                parsed = self._parse_batch(batch)
            yield from parsed

    def _parse_batch(self, batch: Sequence[Sequence[Token]]) -> list[ParsedSentence]:
        docs = self._nlp.pipe(map(self._doc, batch), batch_size=BATCH_SENTENCES)
        return [self._read(doc, tokens) for doc, tokens in zip(docs, batch, strict=True)]

    def _doc(self, tokens: Sequence[Token]) -> Any:
        """The model reads spacing and normal forms too, so give it those of natural text, whatever the source had."""
        from spacy.tokens import Doc

        if self._segments:
            return _as_one_sentence(self._nlp.make_doc(unspaced_text(tokens)))
        words = [_parser_spelling(token.text) for token in tokens]
        spaces = spaces_before(print_plan(tokens, language=self.language))[1:]
        doc = Doc(self._nlp.vocab, words=words, spaces=[*spaces, False][: len(words)])
        for index, norm in _norms(words, self.language):
            doc[index].norm_ = norm
        return _as_one_sentence(doc)

    def _read(self, doc: Any, tokens: Sequence[Token]) -> ParsedSentence:
        words = tuple(plain(token.text) for token in tokens)
        if self._segments:
            lemmas, pos, tags, deps, heads = zip(*spread_over(tokens, doc), strict=True)
            return ParsedSentence(tuple(tokens), words, lemmas, pos, tags, deps, heads, self.language, self.labels)
        strings = doc.vocab.strings
        columns = (
            doc.to_array(["LEMMA", "POS", "TAG" if self.labels == ENGLISH_LABELS else "MORPH", "DEP", "HEAD"])
            .reshape(-1, 5)
            .T
        )
        lemmas, pos, tags, deps = (tuple([strings[key] for key in column]) for column in columns[:4].tolist())
        heads = tuple(index + offset for index, offset in enumerate(columns[4].astype("int64").tolist()))
        return ParsedSentence(tuple(tokens), words, lemmas, pos, tags, deps, heads, self.language, self.labels)


def _as_one_sentence(doc: Any) -> Any:
    import numpy as np

    starts = np.full(len(doc), -1, dtype="int64")
    starts[:1] = 1
    return doc.from_array(["SENT_START"], starts.astype("uint64"))


def _parser_spelling(text: str) -> str:
    if text in ("---", "—", "―"):
        return "--"
    if _STANDS_FOR_A_NAME.match(text):
        return "X"
    return plain(text) if text.isascii() else plain(text).encode(errors="replace").decode()


def _norms(words: Sequence[str], language: str) -> Iterator[tuple[int, str]]:
    """The normal forms that spaCy's own tokeniser would have set: "ca n't" is "can not"."""
    known = _known_norms(language)
    for index, word in enumerate(words):
        first = index - 1 if index and is_clitic(word) else index
        if norms := known.get(tuple(words[first : index + 1])):
            yield from ((position, norm) for position, norm in enumerate(norms, first) if norm)


@cache
def _known_norms(language: str) -> dict[tuple[str, ...], list[str | None]]:
    from spacy.attrs import NORM, ORTH
    from spacy.util import get_lang_class

    rules: Any = get_lang_class(language).Defaults.tokenizer_exceptions.values()
    return {tuple(part[ORTH] for part in rule): [part.get(NORM) for part in rule] for rule in rules}


@cache
def _load_parser(name: str, language: str) -> Parser:
    if name == DISTILLED and is_english(language):
        from compressor.parsing.distilled import DistilledParser

        return DistilledParser()
    return Parser(name, language)


def get_parser(name: str | None = None, language: str = "en") -> Parser:
    """The process's one copy of a model: the one named, or for English that of TERSELY_PARSER, or the default."""
    return _load_parser(parser_name(name, language), get_language(language).code)


def parse(
    sentences: Iterable[Sequence[Token]], parser: str | None = None, language: str = "en"
) -> Iterator[ParsedSentence]:
    return get_parser(parser, language).parse(sentences)
