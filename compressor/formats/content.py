"""Telling a table's columns, and a zip's files, by what they hold, where their names say too little."""

import re
from dataclasses import replace

from compressor.errors import WARN, flag
from compressor.formats.columns import DETAILS, Roles, find_roles, is_known
from compressor.formats.objects import Item
from compressor.formats.records import NO_COLUMN, ReadOptions
from compressor.formats.tables import as_text, column_key

SAYS_OUTPUT = re.compile(
    r"(?<![a-z])(out|outputs?|hypo?|hypothes[ie]s|preds?|predict[a-z]+|sys|system|model|generated)(?![a-z])", re.I
)
_SAYS_GOLD = re.compile(r"gold|annotator|reference|human", re.I)
_HINTS_AT_GOLD = re.compile(rf"{_SAYS_GOLD.pattern}|compress|short|summar|target", re.I)
_ABOUT_TEXT = re.compile(r"prompt|instruction|token|lemma|context|comment|note|error|metadata|annotations", re.I)
_RUNNING_TEXT = re.compile(r"[^\W\d]\S{0,9} \S{0,9}[^\W\d]|[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{4}")

Words = list[list[str]]


def words_of(text: object) -> list[str]:
    return re.findall(r"\w+", as_text(text).casefold())


def roles_by_content(sample: list[Item], names: list[str], options: ReadOptions) -> Roles:
    """The wordiest column holds the sentences, and those that reuse its words compress it."""
    named = find_roles(tuple(names), options)
    words = {name: [words_of(item.cells.get(name)) for item in sample] for name in names}
    wordiest = max(names, key=lambda name: total(words[name]))
    is_usable = total(words[wordiest]) >= 3 * len(sample) > 0 and wordiest not in named.compressions
    text = named.text
    if not text and "tokens" not in named.own:
        text = wordiest if is_usable else ""
    elif is_usable and column_key(text) == "source" and not options.text_column:
        names_a_newspaper = total(words[text]) <= min(3 * len(sample), total(words[wordiest]) / 2)
        text = wordiest if names_a_newspaper else text
    if not text:
        return named
    # Nothing in "Maria" or "t5" tells a person from a model, so beside a named sentence such a column is only offered.
    alike = [name for name in lookalikes(sample, names, text) if not named.text or _HINTS_AT_GOLD.search(name)]
    found = tuple(name for name in alike if _HINTS_AT_GOLD.match(name) or not SAYS_OUTPUT.search(column_key(name)))
    compressions = options.compression_columns or named.compressions or found or (NO_COLUMN,)
    if compressions is found and not all(_SAYS_GOLD.search(name) or name.startswith("column ") for name in found):
        advice = f"If a system wrote any, name the columns of gold, or none{flag('--compression-column; - for none')}."
        WARN.get()(UserWarning(f"Taken for gold, by a guess: {', '.join(found)}. {advice}"))
    return find_roles(tuple(names), replace(options, text_column=text, compression_columns=compressions))


def lookalikes(sample: list[Item], names: list[str], text: str, share: float = 0.7) -> list[str]:
    """The columns of no known role that take this share of their words from the column `text`."""
    free = [name for name in names if name != text and _has_no_role(name)]
    words = {name: [words_of(item.cells.get(name)) for item in sample] for name in (text, *free)}
    return [name for name in free if reuses(words[name], words[text], share)]


def holds_text(sample: list[Item], name: str) -> bool:
    """Whether a column of no known role holds running text, which unlike a label seldom repeats."""
    cells = [text for item in sample if (text := as_text(item.cells.get(name))) and text[0] != "{"]
    return _has_no_role(name) and 2 * len(set(filter(_RUNNING_TEXT.search, cells))) > len(cells)


def _has_no_role(name: str) -> bool:
    return not (is_known(name) or name in (*DETAILS, "relaxed", "meaning_faults") or _ABOUT_TEXT.search(name))


def total(rows: Words) -> int:
    return sum(map(len, rows))


def reuses(rows: Words, sentences: Words, share: float = 0.7) -> bool:
    shared = sum(word in sentence for row, sentence in zip(rows, sentences, strict=False) for word in row)
    return shared > share * total(rows) and total(rows) > 1.5 * sum(map(bool, rows))
