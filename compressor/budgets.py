"""What a user asks of one compression: a length, and words to keep or drop."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from compressor.errors import ON_COMMAND_LINE, TerselyError
from compressor.punctuation import plain
from compressor.tokens import Token

if TYPE_CHECKING:
    from compressor.results import Compression, Rewrite

_COUNTS = ("tokens", "words", "min_words", "max_words", "max_chars")


@dataclass(frozen=True)
class Budget:
    """At most one kind of length, and any pins. A pin is a token's index, or a word, wherever and in whatever case.

    `rate` and `tokens` take the nearest length that the rules allow. The rest are promises, for which rules give way.
    """

    rate: float | None = None
    tokens: int | None = None
    words: int | None = None
    min_words: int | None = None
    max_words: int | None = None
    max_chars: int | None = None
    keep: Collection[int | str] = ()
    drop: Collection[int | str] = ()

    def __post_init__(self) -> None:
        for name in ("keep", "drop"):
            pins = getattr(self, name)
            object.__setattr__(
                self, name, (pins,) if isinstance(pins, str | int) else tuple(() if pins is None else pins)
            )
        if self.rate is not None and not (isinstance(self.rate, float | int | Real) and 0 <= self.rate <= 1):
            raise TerselyError(f"The rate must be from 0 to 1, not {self.rate!r}.")
        for name in _COUNTS:
            count = getattr(self, name)
            if count is not None and not (isinstance(count, Integral) and int(count) >= 1):
                raise TerselyError(
                    f"The length is impossible: {_flag(name)} must be a whole number of at least 1, not {count!r}."
                )
        given = self.lengths_given()
        if len(given) > 1 and given != ["min_words", "max_words"]:
            raise TerselyError(f"Give one kind of length, not {' and '.join(map(_flag, given))}.")
        if self.min_words and self.max_words and self.min_words > self.max_words:
            low, high = _flag("min_words"), _flag("max_words")
            raise TerselyError(
                f"The length is impossible: {low} ({self.min_words}) is above {high} ({self.max_words})."
            )
        if both := {_folded(pin) for pin in self.keep} & {_folded(pin) for pin in self.drop}:
            raise TerselyError(f"{min(map(repr, both))} is pinned both to keep and to drop.")

    def lengths_given(self) -> list[str]:
        return [name for name in ("rate", *_COUNTS) if getattr(self, name) is not None]

    def as_json(self) -> dict[str, Any]:
        """The fields that are set; `Budget(**fields)` reads them back."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in values.items()
            if value not in (None, ())
        }

    def target_tokens(self, size: int) -> int | None:
        return self.tokens if self.rate is None else max(1, round(self.rate * size))

    def with_length(self, **length: Any) -> "Budget":
        """The same pins, with another length."""
        return Budget(keep=self.keep, drop=self.drop, **length)

    def is_met_by(self, output: "Compression | Rewrite") -> bool | None:
        """A promise must hold exactly; a rate or a number of tokens to within a tenth, or one token."""
        if target := self.target_tokens(len(output.tokens)):
            return abs(output.length - target) <= tolerance(target)
        if self.max_chars:
            return len(output.text) <= self.max_chars
        low, high = self.words or self.min_words, self.words or self.max_words
        return (low or 0) <= output.words <= (high or output.words) if low or high else None

    def pins(self, tokens: Sequence[Token]) -> tuple[set[int], set[int]]:
        """The indices to keep, and those to drop."""
        keep, drop = _indices(self.keep, tokens), _indices(self.drop, tokens)
        if both := keep & drop:
            raise TerselyError(f"“{tokens[min(both)].text}” is pinned both to keep and to drop.")
        return keep, drop


def tolerance(target: int) -> int:
    """By how many tokens an output may miss a rate, and still meet it."""
    return max(1, target // 10)


def _indices(pins: Collection[int | str], tokens: Sequence[Token]) -> set[int]:
    found = set()
    for pin in pins:
        if isinstance(pin, str):
            found.update(_occurrences(pin, tokens))
        elif isinstance(pin, Integral) and 0 <= pin < len(tokens):
            found.add(int(pin))
        else:
            raise TerselyError(f"There is no token {pin!r} to pin: the indices run from 0 to {len(tokens) - 1}.")
    return found


def _occurrences(phrase: str, tokens: Sequence[Token]) -> list[int]:
    """The tokens of every run that spells the phrase, so that "don't" and "New York" can be pinned."""
    wanted = "".join(map(_spelling, phrase.split()))
    spellings = [_spelling(token.text) for token in tokens]
    found: list[int] = []
    for start in range(len(tokens)):
        end, run = start, ""
        while end < len(tokens) and run != wanted and wanted.startswith(run + spellings[end]):
            run, end = run + spellings[end], end + 1
        if run == wanted:
            found += range(start, end)
    return found


def _spelling(text: str) -> str:
    return plain(text).casefold()


def _folded(pin: int | str) -> int | str:
    return _spelling(pin) if isinstance(pin, str) else pin


def _flag(name: str) -> str:
    """A field as the command spells it, or elsewhere in words."""
    in_words = {"min_words": "the fewest words", "max_words": "the most words", "max_chars": "the most characters"}
    return name.replace("_", "-") if ON_COMMAND_LINE.get() else in_words.get(name, name)
