"""Rewrite an ARPA file in the one dialect that KenLM reads."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

SECTION = re.compile(r"\\(\d+)-grams:")
# Not str.split, since a word may hold a no-break space.
FIELD = re.compile(r"[^ \t]+")


def tidy(lines: Iterable[str]) -> Iterator[str]:
    """Drop the preamble that the CMU toolkit writes, and put tabs where it has spaces."""
    order = 0
    for line in dropwhile(lambda line: line.strip() != "\\data\\", lines):
        fields = FIELD.findall(line)
        if section := SECTION.fullmatch(line.strip()):
            order = int(section[1])
        if order and len(fields) > order:
            yield "\t".join([fields[0], " ".join(fields[1 : order + 1]), *fields[order + 1 :]]) + "\n"
        else:
            yield " ".join(fields) + "\n"
