"""The engine's stated limits. Input past one of them is refused before any costly work."""

from collections.abc import Sequence

from compressor.errors import TerselyError
from compressor.tokens import Token

MAX_SENTENCE_TOKENS = 400
MAX_SENTENCE_CHARS = 10_000
MAX_DOCUMENT_SENTENCES = 2_000
# The integer program has a variable for every three tokens: 280,000 of them at this length.
MAX_ILP_TOKENS = 120


def check_characters(text: str) -> None:
    if len(text) > MAX_SENTENCE_CHARS:
        raise TerselyError(f"The sentence has {len(text):,} characters; the limit is {MAX_SENTENCE_CHARS:,}.")


def check_tokens(count: int) -> None:
    if count == 0:
        raise TerselyError("The sentence is empty.")
    if count > MAX_SENTENCE_TOKENS:
        raise TerselyError(f"The sentence has {count:,} tokens; the limit is {MAX_SENTENCE_TOKENS}.")


def check_sentence(tokens: Sequence[Token]) -> None:
    check_tokens(len(tokens))
    check_characters("".join(token.text for token in tokens))
    if not all(token.text.strip() for token in tokens):
        raise TerselyError("The sentence has an empty token.")
