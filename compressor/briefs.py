"""What a system that writes its own text, such as a language model, is told about one sentence."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from compressor.budgets import Budget
from compressor.punctuation import is_word
from compressor.replies import Reply
from compressor.tokens import Token
from compressor.wording import count

Report = Callable[[int, int], object]  # Sentences done, and all. It may raise, to stop the work.


class Brief(NamedTuple):
    text: str
    tokens: Sequence[Token]
    budget: Budget

    @property
    def length(self) -> str:
        """The budget in words. A model cannot count our tokens, so a rate becomes a number of words."""
        budget, size = self.budget, len(self.tokens)
        if target := budget.target_tokens(size):
            words = sum(is_word(token.text) for token in self.tokens)
            return f"about {count(max(1, round(words * min(target / size, 1))), 'word')}"
        if budget.max_chars:
            return f"at most {budget.max_chars} characters"
        if budget.min_words and budget.max_words:
            return f"from {budget.min_words} to {count(budget.max_words, 'word')}"
        bounds = {"exactly": budget.words, "at least": budget.min_words, "at most": budget.max_words}
        asked = (f"{bound} {count(number, 'word')}" for bound, number in bounds.items() if number)
        return next(asked, "as short as it can be without losing anything important")


Rewriter = Callable[[Sequence[Brief], Report], Sequence[Reply | str]]
