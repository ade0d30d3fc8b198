"""Made-up sentences, and short ways to parse and cut them."""

from functools import cache

from compressor.formats import align
from compressor.parsing import parse, tokenise

NEWS = [
    "The council, which met on Tuesday, has finally agreed to reopen the old library next spring.",
    "Police said that the driver did not stop at the red light (the second such case this year).",
    "“We will never give up our homes,” Maria Lopez, a local teacher, told reporters.",
    "Heavy rain and strong winds closed an important bridge for three days, but no one was hurt.",
    "The company's profits rose 12% to $4.5 million after it sold a small unit in Spain.",
    "When the talks ended without a deal, he flew home and called a meeting of his senior advisers.",
    "Doctors don't know why an unusual virus has spread through schools, farms and offices.",
    "It was the first time that a woman had won the prize, which is awarded every two years.",
]


@cache
def parsed(text):
    return next(parse([tokenise(text)]))


def kept_by(text, compression):
    kept = align(tokenise(text), compression).kept
    assert kept, f"{compression!r} is no deletion of {text!r}"
    return kept
