"""Gold corpora and systems' outputs, from files to the values that are scored."""

from collections.abc import Sequence
from dataclasses import dataclass

from compressor.errors import TerselyError
from compressor.formats import Output, ReadOptions, Record, Source, align, fit_tokens, is_spelt_by, read_records
from compressor.formats.records import FINISHED
from compressor.formats.sources import source_name
from compressor.formats.tables import as_text
from compressor.limits import check_characters, check_tokens
from compressor.metrics.cases import Compression, Item, Rewrite, Written
from compressor.metrics.overlap import bag_of_tokens_f1
from compressor.parsing import tokenise
from compressor.printing import source_text
from compressor.stored import was_trained_on
from compressor.tokens import Token


@dataclass(frozen=True)
class GoldCorpus:
    """Every row of a file, in order. A row that nobody has compressed is an item with no golds."""

    ids: list[str]
    items: list[Item]
    left_out: Sequence[str] = ()  # The sheets of a workbook, or files of a zip, that were not read.


def read_gold(source: Source, options: ReadOptions | None = None, targets: Sequence[Source] = ()) -> GoldCorpus:
    """Read a corpus and align its compressions. A bad row is an error, since leaving it out would change a figure.

    With `targets`, `source` is plain text, and each of them has a line of gold for each of its lines.
    """
    options = options or ReadOptions()
    ids, items = [], []
    for record in (reader := read_records(source, options, targets=targets)):
        try:
            items.append(_item(record, options.pretokenized))
        except TerselyError as error:
            raise TerselyError(f"{record.place}: {error}") from error
        ids.append(record.id)
    if not any(item.golds for item in items):
        if alike := reader.guesses.lookalikes:
            raise TerselyError(
                f"{source_name(source)} has no gold compressions under a usual heading. These columns look like "
                f"compressions: {', '.join(alike)}. Name each that is gold with --compression-column."
            )
        raise TerselyError(
            f"{source_name(source)} has no gold compressions. If it has a column of them, name it with "
            "--compression-column; if it is the gold alone, name the sentences' file with --source."
        )
    return GoldCorpus(ids, items, reader.guesses.left_out)


def _item(record: Record, pretokenized: bool) -> Item:
    if record.error:
        raise TerselyError(record.error)
    written = [gold for gold in record.gold if gold.text and gold.status in FINISHED]
    language = record.language or "en"
    tokens = record.tokens or tokenise(record.text, pretokenized=pretokenized, language=language)
    if written:
        check_tokens(len(tokens))
        if not record.tokens and not pretokenized:
            tokens = fit_tokens(tokens, record.compressions)
    golds = [find_compression(tokens, gold.text, gold.kept, language) for gold in written]
    return Item(tokens, golds, record.document, language)


def output_compressions(items: Sequence[Item], rows: Sequence[Output | None], file: str) -> list[Compression | None]:
    """None where there is no output, or no gold to score it against."""
    compressions: list[Compression | None] = []
    for item, output in zip(items, rows, strict=True):
        try:
            compressions.append(output_compression(item, output) if output and item.golds else None)
        except TerselyError as error:
            raise TerselyError(f"{file}, line {output and output.line}: {error}") from error
    return compressions


def training_marks(items: Sequence[Item], rows: Sequence[Output | None]) -> list[bool]:
    """Which sentences the system was trained on, as `tersely compress` marks them.

    A file without marks may come from any system, so it gets the sentences that a shipped one was trained on.
    """
    marks = [as_text(output.metadata.get("seen_in_training")).upper() if output else "" for output in rows]
    if any(marks):
        return [mark in ("TRUE", "1") for mark in marks]
    texts = [source_text(item.tokens) for item in items]
    return [any(was_trained_on(system, text) for system in ("learned", "neural", "tree")) for text in texts]


def output_compression(item: Item, output: Output) -> Compression:
    """The positions that an output keeps: its own, if it counts the same tokens, or else found from its text."""
    own_positions = output.kept and output.tokens == [token.text for token in item.tokens]
    if own_positions and output.kept == sorted(set(output.kept or ()) & set(range(len(item.tokens)))):
        return Written(output.kept, output.text)
    if output.kept and output.tokens and _is_another_sentence(item, output.tokens, output.kept):
        raise TerselyError("Its tokens are those of another sentence. Check the ids, or try --join line.")
    return find_compression(item.tokens, output.text, output.kept, item.language)


def _is_another_sentence(item: Item, tokens: list[str], kept: list[int]) -> bool:
    """Whether `tokens` are a source, as `tersely compress` gives it, with little in common with the item's."""
    overlap = bag_of_tokens_f1(tokens, [[token.text for token in item.tokens]])
    return len(tokens) > max(kept) and align(item.tokens, " ".join(tokens)).kept is None and overlap < 0.5


def find_compression(tokens: Sequence[Token], text: str, kept: list[int] | None, language: str) -> Compression:
    if kept and is_spelt_by(tokens, kept, text):
        return Written(kept, text)
    check_characters(text)
    found = align(tokens, text).kept
    return Written(found, text) if found else Rewrite(tokenise(text, language=language))
