from dataclasses import dataclass
from typing import Any

from compressor.punctuation import is_word
from compressor.tokens import Token


@dataclass(frozen=True)
class Compression:
    tokens: tuple[Token, ...]
    kept: tuple[int, ...]
    text: str
    score: float
    optimal: bool = True  # False if the integer program ran out of time.
    relaxed: tuple[str, ...] = ()  # The names of the rules that it breaks.
    solver: str = "fast"  # "ilp" also where the fast solver handed the sentence over; "" where none ran.
    note: str = ""  # Why nothing was deleted, if nothing was.

    def __str__(self) -> str:
        return self.text

    @property
    def rate(self) -> float:
        return len(self.kept) / len(self.tokens)

    @property
    def words(self) -> int:
        return sum(is_word(self.tokens[index].text) for index in self.kept)

    def as_json(self) -> dict[str, Any]:
        return {
            "tokens": [token.text for token in self.tokens],
            "kept": list(self.kept),
            "compression": self.text,
            "score": round(self.score, 6),
            "optimal": self.optimal,
            "relaxed": list(self.relaxed),
            **({"note": self.note} if self.note else {}),
        }


@dataclass(frozen=True)
class Refusal:
    """Stands in a batch for a sentence that could not be compressed."""

    reason: str

    def __str__(self) -> str:
        return f"[refused: {self.reason}]"
