import os
import select
import sys
import warnings
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING, Any

from compressor.budgets import Budget
from compressor.catalogue import find_system
from compressor.errors import TerselyError
from compressor.formats import (
    Reader,
    ReadOptions,
    Record,
    add_read_arguments,
    column_key,
    read_options,
    read_records,
    table_chunks,
    write_chunks,
)
from compressor.formats.writers import json_line
from compressor.languages import get_language, is_english
from compressor.management import base
from compressor.management.subtitles import asks_for_subtitles, compress_subtitles
from compressor.management.tally import Tally
from compressor.replies import count_of_requests
from compressor.results import Refusal
from compressor.row_budgets import budget_cell, budget_kind
from compressor.settings import SOLVERS, Settings
from compressor.systems import DEFAULT_SYSTEM, SYSTEMS, System

if TYPE_CHECKING:
    from compressor.batch import BatchOrder, Row

CSV_COLUMNS = ("id", "document", "text", "compression", "rate", "score", "optimal", "relaxed", "kept", "note", "error")
MEASURED = ("met_length", "added_words", "seen_in_training")
REFUSED = {
    "tokens": (),
    "kept": (),
    "compression": None,
    "score": None,
    "optimal": False,
    "relaxed": (),
    "meaning_faults": (),
    **dict.fromkeys(MEASURED),
}


class Command(base.Command):
    help = "Shorten sentences by deleting words. Reads plain text, CSV, Excel, JSON Lines, subtitles and more."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", nargs="?", default="-", metavar="FILE", help="standard input unless given")
        systems = f"{', '.join(SYSTEMS)}, an endpoint, or a file from `tersely train` (default: {DEFAULT_SYSTEM})"
        add("--system", default=DEFAULT_SYSTEM, metavar="NAME", help=systems)
        add("--pretokenized", action="store_true", help="keep the input's tokens, which spaces separate")
        add("--language", metavar="CODE", help="such as pt (default: as the rows say, or else the system's own)")
        add("--format", choices=("text", "jsonl", "csv"), help="default: text, or as the name of --output says")
        add("-o", "--output", metavar="FILE", help="standard output unless given")
        _add_budget_arguments(parser)
        _add_subtitle_arguments(parser)
        _add_engine_arguments(parser)
        _add_endpoint_arguments(parser)
        add_read_arguments(parser)

    def handle(self, **options: Any) -> None:
        # Each worker has a core to itself, so more threads would only get in each other's way.
        for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(variable, "1")
        if options["workers"] is not None and options["workers"] < 1:
            raise TerselyError(f"--workers must be at least 1, not {options['workers']}.")
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _tell(f"Warning: {message}")
            order = _order(options)
            system = find_system(order.settings.system, order.settings.project_to_deletion)
            _fetch_default_parser(order.settings, system)
            if asks_for_subtitles(order, options):
                compress_subtitles(order, options, _tell, partial(_announce, system))
            else:
                _compress_sentences(order, system, options)


def _compress_sentences(order: "BatchOrder", system: System, options: dict[str, Any]) -> None:
    from compressor.batch import available_cores, compress_records

    is_piped = options["file"] == "-"
    if is_piped and sys.stdin.isatty():
        _tell("Type a sentence and press Enter. Ctrl-D ends.")
    records = read_records(options["file"], read_options(options))
    tally = Tally(has_length=bool(order.budget.lengths_given() or order.match_gold or order.budget_column))
    rows = compress_records(
        _with_column(records, order.budget_column) if order.budget_column else records,
        order,
        options["workers"] or available_cores(),
        _stdin_is_idle if is_piped else lambda: False,
        partial(_announce, system),
    )
    try:
        write_chunks(_chunks(tally.count(_with_progress(rows, options)), _format(options)), options["output"])
    finally:
        if system.endpoint and any(tally.usage):
            _tell(f"{tally.usage}.")
    if left_out := records.guesses.left_out:
        _tell(f"Warning: not read: {', '.join(left_out)}.")
    for line in tally.summary():
        _tell(line)


def _add_budget_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("length", "Give one kind. With none, the system chooses.").add_argument
    add("--rate", type=float, metavar="R", help="the share of tokens to keep, 0 to 1, or the nearest the rules allow")
    add("--match-gold", action="store_true", help="the length of the row's first gold compression, or the nearest")
    add("--words", type=int, metavar="N", help="exactly N words, not counting punctuation")
    add("--min-words", type=int, metavar="N", help="at least N words")
    add("--max-words", type=int, metavar="N", help="at most N words")
    add("--max-chars", type=int, metavar="N", help="at most N printed characters")
    add("--budget-column", metavar="COL", help="each row's own length: its max_chars, max_words or rate column")
    add("--whole-document", action="store_true", help="the length is for each document, not for each sentence")
    add("--keep", action="append", default=[], metavar="WORD", help="keep this word or phrase; may be repeated")
    add("--drop", action="append", default=[], metavar="WORD", help="drop this word or phrase; may be repeated")


def _add_subtitle_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("subtitles", "For SRT and WebVTT. With neither limit, 17 and 42.").add_argument
    add("--max-cps", type=float, metavar="N", help="at most N characters for each second that a cue shows")
    add("--max-line", type=int, metavar="N", help="at most two lines of N characters")


def _add_engine_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the engine").add_argument
    add("--careful", action="store_true", default=None, help="add the rules of grammar and meaning")
    add("--no-careful", dest="careful", action="store_false", help="leave them out of a learned system")
    add("--without", action="append", default=[], metavar="RULE", help="leave out one rule; may be repeated")
    add("--discourse", action="store_true", help="add the rules that keep a document coherent")
    add("--solver", choices=SOLVERS, default=Settings.solver, help="both are exact (default: fast)")
    add("--time-limit", type=float, default=Settings.time_limit, metavar="S", help="seconds for each integer program")
    add("--parser", metavar="MODEL", help="distilled, or a spaCy model; en_core_web_sm is fastest, but errs more")
    add("--lm", metavar="FILE", help="an ARPA or KenLM language model, for the paper's systems")
    add("--topics", metavar="FILE", help="topic-word counts from `tersely train-lm`, for sig")
    add("--weight", type=float, metavar="W", help="the weight of the significance score, for sig")
    add("--workers", type=int, metavar="N", help="processes for a large input (default: one for each core)")


def _add_endpoint_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("an endpoint", "A language model that TERSELY_ENDPOINTS defines.").add_argument
    add("--project-to-deletion", action="store_true", help="the nearest deletion that meets the length and the rules")
    add("--examples-from", metavar="FILE", help="gold to take the prompt's examples from, leaving out dev and test")
    add("--examples", dest="example_count", type=int, metavar="N", help="how many (default: 3)")


def _order(options: dict[str, Any]) -> "BatchOrder":
    from compressor.batch import BatchOrder

    budget = Budget(**{field.name: options[field.name] for field in fields(Budget) if field.name in options})
    if options["match_gold"] and budget.lengths_given():
        raise TerselyError("Give one kind of length: --match-gold goes with no other.")
    if options["whole_document"] and not budget.lengths_given():
        raise TerselyError("--whole-document needs --rate, --words, --min-words, --max-words or --max-chars.")
    if column := options["budget_column"]:
        budget_kind(column)
        if options["match_gold"] or options["whole_document"]:
            raise TerselyError("--budget-column goes with neither --match-gold nor --whole-document.")
    chosen = {field.name: options[field.name] for field in fields(Settings) if field.name in options}
    typed = options["file"] == "-" and sys.stdin.isatty()
    return BatchOrder(
        Settings(**chosen | {"without": tuple(options["without"]), "examples": _examples(options)}),
        budget,
        pretokenized=options["pretokenized"],
        match_gold=options["match_gold"],
        whole_document=options["whole_document"],
        ignore_documents=typed or options["document_column"] == "-",
        budget_column=column or "",
    )


def _examples(options: dict[str, Any]) -> tuple[tuple[str, str], ...] | None:
    from compressor.examples import DEFAULT_EXAMPLES, draw_examples, training_gold

    file, count = options["examples_from"], options["example_count"]
    if not file:
        if count:
            raise TerselyError("--examples needs --examples-from, a file of training gold.")
        return None
    gold = training_gold(read_records(file, ReadOptions(pretokenized=options["pretokenized"])))
    source = f"{file}, without its dev and test rows,"
    return draw_examples(gold, DEFAULT_EXAMPLES if count is None else count, source, options["language"] or "en")


def _with_column(records: Reader, column: str) -> Iterator[Record]:
    """Refuse a file that lacks the budget's column, since it would be compressed as if none were named."""
    for number, record in enumerate(records):
        names = map(column_key, records.guesses.columns)
        if not number and budget_cell(record.metadata, column) is None and budget_kind(column) not in names:
            raise TerselyError(f"{records.name} has no column named {column}.")
        yield record


def _announce(system: System, count: int) -> None:
    if endpoint := system.endpoint:
        _tell(f"Sending up to {count_of_requests(count)} to {endpoint.model} at {endpoint.base_url}.")


def _fetch_default_parser(settings: Settings, system: System) -> None:
    """A first run after `pip install` has no parser yet. A larger model is never fetched unasked."""
    from compressor.parsing import find_parser, install_parser
    from compressor.parsing.install import parser_name, preferred_parser, spacy_model

    language = system.language or settings.language or "en"
    if not system.load_scorer and not is_english(language):
        return
    name = spacy_model(parser_name(settings.parser or preferred_parser(system.parser), language))
    if name == get_language(language).parser:
        install_parser(name, _tell)
    else:
        find_parser(name)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)


def _stdin_is_idle() -> bool:
    try:
        return not select.select([sys.stdin], [], [], 0)[0]
    except (OSError, ValueError):
        return False


def _with_progress(rows: Iterable["Row"], options: dict[str, Any]) -> Iterable["Row"]:
    """A bar on a terminal, unless the results themselves are going by on it."""
    if not sys.stderr.isatty() or (sys.stdout.isatty() and options["output"] in (None, "-")):
        return rows
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would be running when the workers fork.
    return tqdm(rows, unit=" sentences", delay=1, smoothing=0)


def _format(options: dict[str, Any]) -> str:
    suffix = (options["output"] or "").rpartition(".")[2].lower()
    return options["format"] or (suffix if suffix in ("jsonl", "csv") else "text")


def _chunks(rows: Iterable["Row"], format: str) -> Iterator[bytes]:
    if format == "text":
        return (f"{row.outcome}\n".encode(errors="replace") for row in rows)
    if format == "jsonl":
        return (json_line(_fields(row)) for row in rows)
    return table_chunks(
        "csv", (*CSV_COLUMNS, *MEASURED, "meaning_faults"), map(_cells, rows), bom=not sys.stdout.isatty()
    )


def _fields(row: "Row") -> dict[str, Any]:
    record, outcome = row
    if isinstance(outcome, Refusal):
        result = REFUSED | {"error": outcome.reason}
    else:
        result = outcome.as_json() | {name: getattr(outcome, name) for name in MEASURED}
        result |= {"reply": outcome.reply.text} if outcome.reply else {}
    return {"id": record.id, **result, "document": record.document}


def _cells(row: "Row") -> dict[str, Any]:
    found = _fields(row)
    rate = None if isinstance(row.outcome, Refusal) else round(row.outcome.rate, 4)
    lists = {"relaxed": " ".join(found["relaxed"]), "meaning_faults": "; ".join(found["meaning_faults"] or ())}
    return found | {"text": row.record.text, "rate": rate} | lists
