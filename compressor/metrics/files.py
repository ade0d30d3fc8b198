"""Gold corpora and systems' outputs, from files to the values that are scored."""

from collections.abc import Sequence
from dataclasses import dataclass

from compressor.errors import TerselyError
from compressor.formats import Output, ReadOptions, Record, Source, align, fit_tokens, is_spelt_by, read_records
from compressor.formats.records import FINISHED
from compressor.formats.sources import source_name
from compressor.limits import check_characters, check_tokens
from compressor.metrics.measures import Compression, Item, Rewrite
from compressor.metrics.overlap import bag_of_tokens_f1
from compressor.parsing import tokenise
from compressor.tokens import Token


@dataclass(frozen=True)
class GoldCorpus:
    """Every row of a file, in order. A row that nobody has compressed is an item with no golds."""

    ids: list[str]
    items: list[Item]
    left_out: Sequence[str] = ()  # The sheets of a workbook, or files of a zip, that were not read.


def read_gold(source: Source, options: ReadOptions | None = None) -> GoldCorpus:
    """Read a corpus and align its compressions. A bad row is an error, since leaving it out would change a figure."""
    options = options or ReadOptions()
    ids, items = [], []
    for record in (reader := read_records(source, options)):
        try:
            items.append(_item(record, options.pretokenized))
        except TerselyError as error:
            raise TerselyError(f"{record.place}: {error}") from error
        ids.append(record.id)
    if not any(item.golds for item in items):
        raise TerselyError(
            f"{source_name(source)} has no gold compressions. If it has a column of them, name it with "
            "--compression-column."
        )
    return GoldCorpus(ids, items, reader.guesses.left_out)


def _item(record: Record, pretokenized: bool) -> Item:
    if record.error:
        raise TerselyError(record.error)
    written = [gold for gold in record.gold if gold.text and gold.status in FINISHED]
    tokens = record.tokens or tokenise(record.text, pretokenized=pretokenized)
    if written:
        check_tokens(len(tokens))
        if not record.tokens and not pretokenized:
            tokens = fit_tokens(tokens, record.compressions)
    return Item(tokens, [_compression(tokens, gold.text, gold.kept) for gold in written], record.document)


def output_compression(item: Item, output: Output) -> Compression:
    """The positions that an output keeps: its own, if it counts the same tokens, or else found from its text."""
    own_positions = output.kept and output.tokens == [token.text for token in item.tokens]
    if own_positions and output.kept == sorted(set(output.kept or ()) & set(range(len(item.tokens)))):
        return output.kept
    if output.kept and output.tokens and _is_another_sentence(item, output.tokens, output.kept):
        raise TerselyError("Its tokens are those of another sentence. Check the ids, or try --join line.")
    return _compression(list(item.tokens), output.text, output.kept)


def _is_another_sentence(item: Item, tokens: list[str], kept: list[int]) -> bool:
    """Whether `tokens` are a source, as `tersely compress` gives it, with little in common with the item's."""
    overlap = bag_of_tokens_f1(tokens, [[token.text for token in item.tokens]])
    return len(tokens) > max(kept) and align(item.tokens, " ".join(tokens)).kept is None and overlap < 0.5


def _compression(tokens: list[Token], text: str, kept: list[int] | None) -> Compression:
    if kept and is_spelt_by(tokens, kept, text):
        return kept
    check_characters(text)
    return align(tokens, text).kept or Rewrite(tokenise(text))
