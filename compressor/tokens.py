from typing import NamedTuple


class Token(NamedTuple):
    """A token as the source wrote it, with the space that follows it ("" or " ")."""

    text: str
    space: str = " "
