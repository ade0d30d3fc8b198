"""What a model answered, and what that cost."""

from collections.abc import Iterable
from typing import NamedTuple

from compressor.wording import count


class Reply(NamedTuple):
    """Either `text`, which is never empty, or `error`: why there is none, as a sentence."""

    text: str = ""
    error: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: bool = False  # It was paid for earlier.


class Usage(NamedTuple):
    """The tokens are those of every reply, cached or not."""

    requests: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def plus(self, replies: Iterable[Reply]) -> "Usage":
        counts = [(not each.cached, each.cached, each.prompt_tokens, each.completion_tokens) for each in replies]
        return Usage(*map(sum, zip(self, *counts, strict=True)))

    def __str__(self) -> str:
        return (
            f"{count_of_requests(self.requests)} sent and {self.cached:,} answered from the cache; "
            f"the replies took {self.prompt_tokens:,} prompt tokens and {self.completion_tokens:,} completion tokens"
        )


def count_of_requests(number: int) -> str:
    return count(number, "request")
