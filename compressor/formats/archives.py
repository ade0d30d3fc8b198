"""The files of a zip, with parallel ones paired."""

import re
import zipfile
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from compressor.errors import TerselyError
from compressor.formats.columns import make_gold, word_list
from compressor.formats.content import SAYS_OUTPUT, reuses, total, words_of
from compressor.formats.objects import read_objects
from compressor.formats.records import Guesses, Limits, Record, as_text, clean, tokens_in
from compressor.formats.sources import Allowance, Input
from compressor.formats.workbook import open_zip

DETAILS_FILE = "details.jsonl"

_LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^/.]|~\$|Thumbs\.db$|desktop\.ini$|Icon\r$)", re.IGNORECASE)
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|changelog)\b", re.IGNORECASE)
_SOURCE = re.compile(r"(?<![a-z])(sources?|src|originals?|orig|long|input|complex)(?![a-z])", re.IGNORECASE)
_TARGET = re.compile(
    r"(?<![a-z])(targets?|tgt|trg|compressed|compressions?|comp|gold|summary|short|simple|references?|ref)(?![a-z])"
    r"([._-]?\d+)?",
    re.IGNORECASE,
)
_NAMED_TARGET = re.compile(r"(?<![a-z])(reference|ref|gold)([_-](?!ids|labels)[a-z]+|[a-z])(?![a-z])", re.I)  # refB
_MOST_COMPARED = 30
_ANNOTATOR = re.compile(r"annotator[ ._-]?\d+", re.IGNORECASE)
_STRUCTURED = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".conllu", ".xml")


@dataclass
class Member:
    """A file to read, with the files that run parallel to it."""

    name: str
    targets: list[str] = field(default_factory=list)
    details: str = ""
    versions: list[str] = field(default_factory=list)  # The same sentences, as other annotators compressed them.


class Archive:
    def __init__(self, file: Input, guesses: Guesses) -> None:
        self.file, self.zip, self.allowance = file, open_zip(file), Allowance(file.allowance.limits)
        found = [info for info in self.zip.infolist() if not info.is_dir() and not _LITTER.search(info.filename)]
        limits = file.allowance.limits or Limits()
        if len(found) > limits.files:
            raise TerselyError(f"{file.name} holds more than the limit of {limits.files:,} files.")
        Allowance(file.allowance.limits).spend(sum(info.file_size for info in found), file.name)
        for info in sorted(found, key=lambda info: _natural_order(info.filename)):
            ignored = _ABOUT.match(PurePosixPath(info.filename).name) or not info.file_size
            (guesses.left_out if ignored else guesses.files).append(info.filename)
        self.names, self.left_out = guesses.files, guesses.left_out

    def open(self, name: str, allowance: Allowance | None = None) -> Input:
        """A look ahead brings an allowance of its own, so that no byte counts twice."""
        try:
            stream = self.zip.open(name)
        except (RuntimeError, ValueError, OSError, zipfile.BadZipFile) as error:
            raise TerselyError(f"Cannot unpack {name}: it is damaged, or needs a password.") from error
        return Input(stream, name, self.file.told_encoding, allowance or self.allowance)

    def members(self) -> list[Member]:
        plain = [name for name in self.names if not name.lower().endswith(_STRUCTURED)]
        sources = {key: Member(name) for name in plain for key in _without(name, _SOURCE)}
        for name in plain:
            member = next((sources[key] for key in _without(name, _TARGET, _NAMED_TARGET) if key in sources), None)
            if member and member.name != name:
                member.targets.append(name)
        paired = {member.name: member for member in sources.values() if member.targets}
        for member in paired.values():
            if (details := str(PurePosixPath(member.name).with_name(DETAILS_FILE))) in self.names:
                member.details = details
        taken = {name for member in paired.values() for name in (*member.targets, member.details)}
        members: dict[str, Member] = {}
        for name in (name for name in self.names if name not in taken):
            key = name if name in paired else _ANNOTATOR.sub("*", name)
            if (first := members.setdefault(key, paired.get(name, Member(name)))).name != name:
                first.versions.append(name)
        return self._without_outputs({member.name: member for member in members.values()}, set(paired))

    def _without_outputs(self, members: dict[str, Member], paired: set[str]) -> list[Member]:
        """A lone file holds no sentences of its own if it shortens another, or has a line for each line of a pair."""
        plain = [name for name in members if not name.lower().endswith((*_STRUCTURED, ".zip"))]
        lone = [name for name in plain if name not in paired and not _SOURCE.search(PurePosixPath(name).name)]
        sampled, counted = Allowance(self.allowance.limits), Allowance(self.allowance.limits)
        starts = {name: list(map(words_of, self.open(name, sampled).sample[:30])) for name in plain[:_MOST_COMPARED]}
        lengths = {_length(self.open(name, counted)) for name in paired if lone}
        named = {name for name in members if any(map(SAYS_OUTPUT.fullmatch, PurePosixPath(name).name.split(".")))}
        has_gold = paired or any(_TARGET.search(PurePosixPath(name).name) for name in members.keys() - {*named, *plain})
        for name in (*lone, *sorted(named.difference(plain))):
            rows = starts.get(name, [])
            shortens = any(total(rows) < 0.9 * total(other) and reuses(rows, other) for other in starts.values())
            if shortens or (has_gold and name in named) or (paired and _length(self.open(name, counted)) in lengths):
                self.names.remove(name)
                self.left_out.append(f"{name} (import outputs on their own; gold goes in ref2.txt, beside source.txt)")
        return [members[name] for name in self.names if name in members]


def _length(file: Input) -> int:
    return max((number for number, line in file.lines() if line != ""), default=0)


def by_annotator(file_name: str, records: Iterable[Record]) -> Iterator[Record]:
    """Name the gold of a file such as annotator2/news.txt after its annotator."""
    match = _ANNOTATOR.search(file_name)
    for record in records:
        if match and len(record.gold) == 1:
            record.gold[0].annotator = record.gold[0].annotator or match[0]
        yield record


def with_details(records: Iterator[Record], details: Input) -> Iterator[Record]:
    """Tersely's parallel export keeps beside the text files what they cannot hold."""
    items = read_objects(details, "jsonl")
    for record in records:
        item = next(items, None)
        if item is None or item.error:
            raise TerselyError(f"{details.name} does not match {record.place}: mend it, or take it out of the zip.")
        cells = item.cells
        record.id, record.document, record.split = (
            clean(as_text(cells.get(key))) for key in ("id", "document", "split")
        )
        record.tokens = tokens_in(record.text, word_list(cells.get("tokens")))
        record.metadata = cells["metadata"] if isinstance(cells.get("metadata"), dict) else {}
        texts = {number: gold.text for number, gold in enumerate(record.gold, 1)}
        notes = [note for note in cells.get("annotations") or [] if isinstance(note, dict)]
        noted = [make_gold(note | {"compression": texts.pop(note.get("target", 0), "")}) for note in notes]
        record.gold = noted + [record.gold[number - 1] for number, text in texts.items() if text]
        yield record


def with_versions(records: Iterable[Record], versions: Iterable[Record]) -> Iterator[Record]:
    """Give each sentence the gold that other files have for it. Sentences that only they have come last."""
    others: dict[Hashable, Record] = {}
    for count, (key, version) in enumerate(_keyed(versions)):
        Limits().check_rows(count + 1, version.file)
        if (first := others.setdefault(key, version)) is not version:
            first.gold += version.gold
    for key, record in _keyed(records):
        record.gold += others.pop(key, Record()).gold
        yield record
    yield from others.values()


def _keyed(records: Iterable[Record]) -> Iterator[tuple[Hashable, Record]]:
    """A sentence that a file repeats is another sentence each time, and a bad row matches none."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for record in records:
        seen[record.file, record.id, record.text] += 1
        key = record.id, record.text, seen[record.file, record.id, record.text]
        yield object() if record.error else key, record


def _without(name: str, *roles: re.Pattern[str]) -> list[str]:
    """The name with each word that tells its role blanked in turn: train.src and train.tgt both give "train.*"."""
    return [f"{name[: at.start()]}*{name[at.end() :]}".casefold() for role in roles for at in role.finditer(name)]


def _natural_order(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part.casefold() for part in re.split(r"(\d+)", name)]
