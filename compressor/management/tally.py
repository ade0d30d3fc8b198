"""What `tersely compress` says once, at the end, about all its output."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from compressor.errors import TerselyError
from compressor.replies import Usage
from compressor.results import Compression, Refusal, Rewrite

if TYPE_CHECKING:
    from compressor.batch import Row

MOST_NAMED = 10


class Tally:
    """Counts what a reader of the output should know about."""

    def __init__(self, has_length: bool = False) -> None:
        self.advice = "" if has_length else " A length such as --rate 0.6 asks for less."
        self.counts: Counter[str] = Counter()
        self.relaxed: Counter[str] = Counter()
        self.first_refusal = ""
        self.usage = Usage()
        self.faults: list[str] = []

    def count(self, rows: Iterable["Row"]) -> Iterator["Row"]:
        for row in rows:
            self.counts["all"] += 1
            if row.outcome.reply:
                self.usage = self.usage.plus([row.outcome.reply])
            if isinstance(row.outcome, Refusal):
                self.counts["refused"] += 1
                self.first_refusal = self.first_refusal or f"{row.record.place}: {row.outcome.reason}"
            else:
                self._count_output(row.outcome)
                self._note_faults(row.record.place, row.outcome)
            yield row
        if self.counts["refused"] == self.counts["all"]:
            raise TerselyError(("Every sentence was refused. " if self.counts["all"] > 1 else "") + self.first_refusal)

    def _count_output(self, output: Compression | Rewrite) -> None:
        self.counts.update(
            whole=bool(output.note) and output.length > 0,
            gone=output.length == 0,
            late=output.optimal is False,
            relaxed=bool(output.relaxed),
            met=output.met_length is True,
            missed=output.met_length is False,
            seen=output.seen_in_training,
            added=output.added_words,
        )
        self.relaxed.update(output.relaxed)

    def _note_faults(self, place: str, output: Compression | Rewrite) -> None:
        from compressor.rules import MEANING

        if set(output.relaxed) & set(MEANING) and output.meaning_faults:
            self.counts["faults"] += 1
            if len(self.faults) < MOST_NAMED:
                self.faults.append(f"Warning: {place} {'; '.join(output.meaning_faults)}.")

    def summary(self) -> Iterator[str]:
        messages = {
            "refused": "Warning: refused {}. " + self.first_refusal.replace("{", "{{").replace("}", "}}"),
            "late": "Warning: the time limit stopped the search for {}, so the output may not be the best.",
            "relaxed": "Rules gave way in {}: " + ", ".join(name for name, _ in self.relaxed.most_common()) + ".",
            "whole": "Nothing was deleted from {}." + self.advice,
            "gone": "Left out {} whole, so that each document fits its length.",
            "seen": "Warning: the system was trained on {}, which flatters its scores. JSON Lines and CSV mark them "
            "as seen_in_training, and `tersely score --unseen-only` leaves them out.",
        }
        counts, has_replies = self.counts, any(self.usage)
        for kind, message in messages.items():
            if count := counts[kind]:
                yield message.format(
                    f"{count:,} of {counts['all']:,} sentences" if counts["all"] > 1 else "the sentence"
                )
        yield from self.faults
        if others := counts["faults"] - len(self.faults):
            yield f"Warning: the meaning may have changed in {others:,} more. JSON Lines and CSV give meaning_faults."
        if counts["missed"] or (counts["met"] and has_replies):
            yield f"The length was met in {counts['met']:,} of {counts['met'] + counts['missed']:,} outputs."
        if has_replies:
            yield f"Words added: {counts['added']:,}."
