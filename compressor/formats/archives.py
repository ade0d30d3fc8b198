"""The files of a zip, with parallel ones paired."""

import re
import zipfile
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from compressor.errors import TerselyError
from compressor.formats.content import reuses, total, words_of
from compressor.formats.records import Guesses, Limits, Record
from compressor.formats.sources import Allowance, Input
from compressor.formats.workbook import open_zip

DETAILS_FILE = "details.jsonl"

_LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^/.]|~\$|Thumbs\.db$|desktop\.ini$|Icon\r$)", re.IGNORECASE)
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|changelog)\b", re.IGNORECASE)
_SOURCE = re.compile(r"(?<![a-z])(sources?|src|originals?|orig|long|input)(?![a-z])", re.IGNORECASE)
_TARGET = re.compile(
    r"(?<![a-z])(targets?|tgt|trg|compressed|compressions?|comp|gold|summary|short|references?|ref)(?![a-z])"
    r"([._-]?\d+)?",
    re.IGNORECASE,
)
_OUTPUT = re.compile(r"(?<![a-z])(out|outputs?|hyp|hypothes[ie]s|preds?|predictions?)(?![a-z])", re.IGNORECASE)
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
        self.file, self.zip = file, open_zip(file)
        found = [info for info in self.zip.infolist() if not info.is_dir() and not _LITTER.search(info.filename)]
        limits = file.allowance.limits or Limits()
        if len(found) > limits.files:
            raise TerselyError(f"{file.name} holds more than the limit of {limits.files:,} files.")
        Allowance(file.allowance.limits).spend(sum(info.file_size for info in found), file.name)
        for info in sorted(found, key=lambda info: _natural_order(info.filename)):
            ignored = _ABOUT.match(PurePosixPath(info.filename).name) or not info.file_size
            (guesses.left_out if ignored else guesses.files).append(info.filename)
        self.names, self.left_out = guesses.files, guesses.left_out

    def open(self, name: str) -> Input:
        try:
            stream = self.zip.open(name)
        except (RuntimeError, ValueError, OSError, zipfile.BadZipFile) as error:
            raise TerselyError(f"Cannot unpack {name}: it is damaged, or needs a password.") from error
        return Input(stream, name, self.file.told_encoding, self.file.allowance)

    def members(self) -> list[Member]:
        plain = [name for name in self.names if not name.lower().endswith(_STRUCTURED)]
        sources = {key: Member(name) for name in plain for key in _without(_SOURCE, name)}
        taken = set()
        for name in plain:
            member = next((sources[key] for key in _without(_TARGET, name) if key in sources), None)
            if member and member.name != name:
                member.targets.append(name)
                taken.add(name)
        paired = {member.name: member for member in sources.values() if member.targets}
        for member in paired.values():
            if (details := str(PurePosixPath(member.name).with_name(DETAILS_FILE))) in self.names:
                member.details = details
                taken.add(details)
        members: dict[str, Member] = {}
        for name in (name for name in self.names if name not in taken):
            key = name if name in paired else _ANNOTATOR.sub("*", name)
            if key in members:
                members[key].versions.append(name)
            else:
                members[key] = paired.get(name, Member(name))
        return self._without_outputs(list(members.values()), bool(paired))

    def _without_outputs(self, members: list[Member], has_pairs: bool) -> list[Member]:
        """A lone file that shortens another line by line holds no sentences of its own."""
        plain = [member for member in members if not member.name.lower().endswith((*_STRUCTURED, ".zip"))]
        starts = {each.name: list(map(words_of, self.open(each.name).sample[:30])) for each in plain[:_MOST_COMPARED]}
        for member in (
            each for each in plain if not each.targets and not _SOURCE.search(PurePosixPath(each.name).name)
        ):
            own = starts.get(member.name, [])
            longer = [name for name, other in starts.items() if total(own) < 0.9 * total(other) and reuses(own, other)]
            if longer or (has_pairs and _OUTPUT.search(member.name)):
                members.remove(member)
                self.names.remove(member.name)
                self.left_out.append(f"{member.name} (outputs or compressions: import it on its own)")
        return members


def by_annotator(file_name: str, records: Iterable[Record]) -> Iterator[Record]:
    """Name the gold of a file such as annotator2/news.txt after its annotator."""
    match = _ANNOTATOR.search(file_name)
    for record in records:
        if match and len(record.gold) == 1:
            record.gold[0].annotator = record.gold[0].annotator or match[0]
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


def _without(role: re.Pattern[str], name: str) -> list[str]:
    """The name with each word that tells its role blanked in turn: train.src and train.tgt both give "train.*"."""
    return [f"{name[: match.start()]}*{name[match.end() :]}".casefold() for match in role.finditer(name)]


def _natural_order(name: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part.casefold() for part in re.split(r"(\d+)", name)]
