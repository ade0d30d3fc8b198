"""The engine's stated limits. Input past one of them is refused before any costly work."""

from compressor.errors import TerselyError

MAX_SENTENCE_TOKENS = 400
MAX_SENTENCE_CHARS = 10_000
MAX_DOCUMENT_SENTENCES = 2_000


def check_characters(text: str) -> None:
    if len(text) > MAX_SENTENCE_CHARS:
        raise TerselyError(f"The sentence has {len(text):,} characters; the limit is {MAX_SENTENCE_CHARS:,}.")


def check_tokens(count: int) -> None:
    if count == 0:
        raise TerselyError("The sentence is empty.")
    if count > MAX_SENTENCE_TOKENS:
        raise TerselyError(f"The sentence has {count:,} tokens; the limit is {MAX_SENTENCE_TOKENS}.")
