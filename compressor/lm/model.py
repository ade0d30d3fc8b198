"""Load a KenLM model and ask it for trigram scores. Every score is a log10 probability."""

import os
import re
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import kenlm

from compressor.errors import TerselyError
from compressor.lm.arpa import tidy
from compressor.lm.words import END, START, UNKNOWN, UNWRITABLE, normalise
from compressor.loading import until_changed

DEFAULT_MODEL = Path(__file__).parent.parent / "data" / "english.klm"
BINARY_MAGIC = b"mmap lm "
# KenLM quotes the file in its messages, so they may not decode.
KENLM_ERRORS = (OSError, UnicodeDecodeError)


class LanguageModel:
    """A KenLM model of any order, read with at most two words of context."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.kenlm = _read(path)
        self.order: int = self.kenlm.order
        self.word = lru_cache(maxsize=1 << 13)(self._spell)
        if self.order > 3:
            warnings.warn(f"{path} has order {self.order}: only two words of context are used.", stacklevel=2)
        if self.kenlm.score(UNKNOWN, bos=False, eos=False) <= -99:
            warnings.warn(f"{path} has no {UNKNOWN}: an unknown word scores -100, so it is dropped.", stacklevel=2)

    def _spell(self, token: str) -> str:
        # Our own models hold normalised words only. The other spellings serve models that were trained elsewhere.
        if token in (START, END) or UNWRITABLE.search(token):
            return UNKNOWN
        return next((word for word in (token, normalise(token), token.upper()) if word in self.kenlm), UNKNOWN)

    def words(self, tokens: Iterable[str]) -> list[str]:
        """The model's own word for each token, or `<unk>`."""
        return [self.word(token) for token in tokens]

    def state(self, *context: str) -> kenlm.State:
        """KenLM's state after the last two words of `context`, which may begin with `<s>`."""
        state = kenlm.State()
        self.kenlm.NullContextWrite(state)
        for word in context[-2:]:
            following = kenlm.State()
            self.kenlm.BaseScore(state, word, following)
            state = following
        return state

    def log_probability(self, word: str, *context: str) -> float:
        """log10 P(word | the last two words of context)."""
        return self.kenlm.BaseScore(self.state(*context), word, kenlm.State())

    def sentence_score(self, words: Sequence[str]) -> float:
        """The trigram score of a whole sentence of the model's words, with its start and its end."""
        padded = [START, *words, END]
        return sum(self.log_probability(padded[i], *padded[max(0, i - 2) : i]) for i in range(1, len(padded)))


def load_model(path: str | Path | None = None) -> LanguageModel:
    """The ARPA or KenLM binary model at `path`, or the shipped one. A process loads each file once."""
    file = Path(path or DEFAULT_MODEL).expanduser()
    if not file.is_file():
        raise TerselyError(f"There is no language model at {file}.")
    return _load_once(file.resolve())


@until_changed
def _load_once(path: Path) -> LanguageModel:
    return LanguageModel(path)


def _read(path: Path) -> kenlm.Model:
    with path.open("rb") as file:
        head = file.read(len(BINARY_MAGIC))
    try:
        return _open(path) if head == BINARY_MAGIC else _open_arpa(path, as_it_is=head.lstrip().startswith(b"\\data"))
    except KENLM_ERRORS as error:
        raise TerselyError(f"KenLM could not read {path}: {_cause(error)}") from error


def _open_arpa(path: Path, as_it_is: bool) -> kenlm.Model:
    from compressor.formats import read_lines

    if as_it_is:
        with suppress(*KENLM_ERRORS), _silenced_stderr():
            return _open(path)
    # KenLM reads one dialect, and unpacks only the formats whose headers were on the machine that compiled it.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as tidied:
        try:
            tidied.writelines(tidy(read_lines(path)))
        except TerselyError as error:
            raise TerselyError(f"{path} is neither an ARPA file nor a KenLM binary model: {error}") from error
        tidied.flush()
        if not tidied.tell():
            raise TerselyError(f"{path} is neither an ARPA file nor a KenLM binary model.")
        with _silenced_stderr():
            return _open(Path(tidied.name))


def _open(path: Path) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    return kenlm.Model(os.fsencode(path), config)


def _cause(error: Exception) -> str:
    """KenLM's message without the C++ signature and the failed condition that come before it."""
    message = " ".join(str(error).split())
    cause = re.sub(r"^.* threw \w+( because `.*?')?\.\s*", "", message)
    return cause.removesuffix(")")[:200] or "the file is damaged"


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """KenLM writes its remarks on an ARPA file straight to the descriptor, and has no setting that stops them all."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
