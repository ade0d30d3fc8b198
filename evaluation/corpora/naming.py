from collections.abc import Container, Iterable
from itertools import chain, count

MAX_NAME = 100


def free_name(name: str, taken: Container[str] | Iterable[str]) -> str:
    """The name, or the first of "name (2)", "name (3)"... that is not taken."""
    used = taken if isinstance(taken, Container) else set(taken)
    endings = chain([""], (f" ({number})" for number in count(2)))
    return next(each for each in (name[: MAX_NAME - len(end)] + end for end in endings) if each not in used)
