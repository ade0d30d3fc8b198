"""Telling a table's columns by what they hold, where their names say too little."""

import re
from dataclasses import replace

from compressor.formats.columns import Roles, find_roles
from compressor.formats.objects import Item
from compressor.formats.records import NO_COLUMN, ReadOptions
from compressor.formats.tables import column_key

_HINTS_AT_GOLD = re.compile(r"compress|gold|annotator|short|summar|target|reference")

Words = list[list[str]]


def roles_by_content(sample: list[Item], names: list[str], options: ReadOptions) -> Roles:
    """The wordiest column holds the sentences, and those that reuse its words compress it."""
    named = find_roles(tuple(names), options)
    words = {name: [re.findall(r"\w+", item.cells.get(name, "").casefold()) for item in sample] for name in names}
    wordiest = max(names, key=lambda name: _total(words[name]))
    is_usable = _total(words[wordiest]) >= 3 * len(sample) > 0 and wordiest not in named.compressions
    text = named.text
    if not text and "tokens" not in named.own:
        text = wordiest if is_usable else ""
    elif is_usable and column_key(text) == "source" and not options.text_column:
        names_a_newspaper = _total(words[text]) <= min(3 * len(sample), _total(words[wordiest]) / 2)
        text = wordiest if names_a_newspaper else text
    if not text:
        return named
    likely = [name for name in names if not named.text or _HINTS_AT_GOLD.search(name.casefold())]
    found = tuple(name for name in likely if name != text and _reuses(words[name], words[text]))
    compressions = options.compression_columns or named.compressions or found or (NO_COLUMN,)
    return find_roles(tuple(names), replace(options, text_column=text, compression_columns=compressions))


def _total(rows: Words) -> int:
    return sum(map(len, rows))


def _reuses(rows: Words, sentences: Words) -> bool:
    shared = sum(word in sentence for row, sentence in zip(rows, sentences, strict=True) for word in row)
    return shared > 0.7 * _total(rows) and _total(rows) > 1.5 * sum(map(bool, rows))
