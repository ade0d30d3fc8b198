"""A corpus's gold sources and runs, treated alike, and what each made of a page of sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from compressor.rules import GUARDED
from evaluation.corpora.display import display_text, rule_in_words, spaced_words, strike_words
from evaluation.corpora.models import Corpus, Gold, GoldSource, Output, Run, Sentence

Author = GoldSource | Run


class Mark(NamedTuple):
    text: str
    tone: str = ""


class Line(NamedTuple):
    author: str
    is_gold: bool
    text: str
    rate: str
    marks: list[Mark]
    note: str


class Entry(NamedTuple):
    sentence: Sentence
    text: str
    lines: list[Line]
    metadata: list[tuple[str, Any]]


def authors_of(corpus: Corpus) -> dict[str, Author]:
    """Gold first, by the keys that forms and addresses know them by."""
    authors: list[Author] = [
        *corpus.gold_sources.order_by("pk"),
        *corpus.runs.visible().defer("order", "settings").order_by("pk"),
    ]
    return {author_key(author): author for author in authors}


def author_key(author: Author) -> str:
    return f"{'run' if isinstance(author, Run) else 'gold'}-{author.pk}"


def author_label(author: Author) -> str:
    return author.name if isinstance(author, Run) or "gold" in author.name.lower() else f"{author.name} (gold)"


def side_by_side(sentences: Sequence[Sentence], authors: Sequence[Author], *, struck: bool) -> list[Entry]:
    # Asking by sentence alone keeps the database on the one index that doesn't grow with the corpus.
    found: dict[int, dict[str, Gold | Output]] = defaultdict(dict)
    for gold in Gold.objects.filter(sentence__in=sentences).exclude(status=Gold.Status.DRAFT):
        found[gold.sentence_id][f"gold-{gold.source_id}"] = gold
    for output in Output.objects.filter(sentence__in=sentences):
        found[output.sentence_id][f"run-{output.run_id}"] = output
    entries = []
    for sentence in sentences:
        words, versions = spaced_words(sentence.tokens, sentence.corpus.language), found[sentence.pk]
        lines = [
            _line(sentence, words if struck else None, author, versions[key])
            for author in authors
            if (key := author_key(author)) in versions
        ]
        entries.append(Entry(sentence, "".join(words), lines, list(sentence.metadata.items())))
    return entries


def _line(sentence: Sentence, words: list[str] | None, author: Author, version: Gold | Output) -> Line:
    if isinstance(version, Gold):
        is_empty, marks, note = version.status == Gold.Status.SKIPPED, list(_gold_marks(version)), version.comment
    else:
        is_empty, marks, note = bool(version.error), list(_output_marks(version, author)), version.error
    if is_empty:
        return Line(author.name, isinstance(version, Gold), "", "", marks, note)
    if version.kept is None:
        marks.insert(0, Mark("rewrite"))
    marks[:0] = [Mark(fault, "error") for fault in version.meaning_faults or ()]
    text = strike_words(words, version.kept) if words and version.kept is not None else display_text(sentence, version)
    return Line(author.name, isinstance(version, Gold), text, f"{version.length / sentence.length:.0%}", marks, note)


def _gold_marks(gold: Gold) -> Iterator[Mark]:
    if gold.status != Gold.Status.DONE:
        yield Mark(gold.status.replace("_", " "))
    if gold.flagged:
        yield Mark("flagged", "warning")
    if gold.suggested_by:
        yield Mark(f"started from {gold.suggested_by}")


def _output_marks(output: Output, run: Author) -> Iterator[Mark]:
    if output.error:
        yield Mark("refused" if isinstance(run, Run) and run.system else "missing", "error")
    for rule in dict.fromkeys(output.relaxed):
        if not _is_told_by(output.meaning_faults or (), rule):
            yield Mark(f"breaks a rule: {rule_in_words(rule)}", "warning")
    if output.optimal is False:
        yield Mark("not proved optimal", "warning")
    if output.seen_in_training:
        yield Mark("trained on this", "warning")


def _is_told_by(faults: Sequence[str], rule: str) -> bool:
    """One fault speaks for every meaning rule that misses its words. The paper's `not` is a rule of negation too."""
    if rule in ("negation", "not"):
        return any(fault.endswith(GUARDED["negation"]) for fault in faults)
    return rule in GUARDED and bool(faults)
