"""The corpus counts of the significance score, equation (23)."""

import json
import math
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from compressor.errors import TerselyError
from compressor.lm.words import normalise
from compressor.loading import until_changed

DEFAULT_TOPICS = Path(__file__).parent.parent / "data" / "english.topics.json"
FORMAT = "tersely-topics"
VERSION = 1
# The paper counts nouns and verbs, and spaCy tags every copula and auxiliary verb as AUX.
TOPIC_POS = frozenset({"NOUN", "PROPN", "VERB", "AUX"})


@dataclass(frozen=True)
class TopicCounts:
    counts: dict[str, int]  # F, by normalised word
    total: int  # F_a: the nouns and verbs of the corpus

    def count(self, token: str) -> int:
        """F. A word that the corpus lacks counts as seen once, so the file need not list those that were."""
        return self.counts.get(normalise(token), 1)

    def information(self, token: str) -> float:
        """log10(F_a / F), never below zero."""
        return max(0.0, math.log10(self.total / self.count(token)))

    def to_json(self) -> str:
        # Words are grouped by their count, which loads in about half the time of an entry for each.
        ranked = sorted(self.counts, key=lambda word: (-self.counts[word], word))
        words = {count: " ".join(group) for count, group in groupby(ranked, self.counts.get)}
        stored = {"format": FORMAT, "version": VERSION, "total": self.total, "words": words}
        return json.dumps(stored, ensure_ascii=False, indent=1) + "\n"


def load_topics(path: str | Path | None = None) -> TopicCounts:
    """The counts that `tersely train-lm` wrote at `path`, or the shipped ones. A process loads each file once."""
    file = Path(path or DEFAULT_TOPICS).expanduser()
    if not file.is_file():
        raise TerselyError(f"There are no topic counts at {file}.")
    return _load_once(file.resolve())


@until_changed
def _load_once(path: Path) -> TopicCounts:
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise TerselyError(f"{path} is not a file of topic counts. `tersely train-lm` writes one.")
    if stored.get("version") not in range(1, VERSION + 1):
        raise TerselyError(f"{path} has format version {stored.get('version')}; this Tersely reads up to {VERSION}.")
    counts: dict[str, int] = {}
    try:
        for count, words in stored["words"].items():
            counts.update(dict.fromkeys(words.split(), _above_zero(count)))
        return TopicCounts(counts, _above_zero(stored["total"]))
    except (KeyError, AttributeError, TypeError, ValueError, OverflowError) as error:
        raise TerselyError(f"{path} is damaged: it needs a total, and words under counts above zero.") from error


def _above_zero(count: str | int) -> int:
    if int(count) < 1:
        raise ValueError(count)
    return int(count)
