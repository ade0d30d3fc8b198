"""What stops a draft from opening, and what a reviewer would question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from compressor.languages import LANGUAGES, get_language
from compressor.punctuation import is_stop, plain
from compressor.wording import count
from evaluation.corpora.models import Run
from evaluation.corpora.running.orders import Order
from evaluation.stats.settings import CONFOUNDING_RATE_GAP

from .. import preset
from ..models import Condition, Item
from ..platforms import draft_cautions
from ..tasks import distinct
from .cells import Cell, all_kept
from .stimuli import Materials

STOP_GAP = 0.5
LONG_MINUTES = 30
MAX_TRIALS = 100_000
NARROW_POOL = 0.5
MOSTLY_IDENTICAL = 0.5
STRAY_MARK = re.compile(r"[,;:](?:(?<=^.)|[,;:!?)]|\.(?![.\d])|$)")


class Finding(NamedTuple):
    topic: str
    message: str


def name_some(items: Sequence[Item], most: int = 5) -> str:
    labels = ", ".join(item.label for item in items[:most])
    return labels if len(items) <= most else f"{labels} and {len(items) - most:,} more"


def find_problems(materials: Materials) -> Iterator[Finding]:
    items = materials.items
    if not items:
        yield Finding("sentences", "The study has no sentences.")
    if len(materials.conditions) < 2:
        yield Finding("conditions", "A study compares two or more conditions.")
    yield from _design_problems(materials)
    if gone := [item for item in items if not is_in_use(item)]:
        how_many = count(len(gone), "sentence")
        message = f"{how_many} left the corpus, by exclusion, splitting or deletion: {name_some(gone)}."
        yield Finding("missing", message)
    for condition in materials.conditions:
        if missing := [item for item in materials.missing(condition) if is_in_use(item)]:
            message = f"“{condition}” has no output for {count(len(missing), 'sentence')}: {name_some(missing)}."
            yield Finding(condition.kind if condition.holds_its_outputs else "missing", message)


def _design_problems(materials: Materials) -> Iterator[Finding]:
    study = materials.study
    for message in study.task.problems(study.protocol, [condition.name for condition in materials.conditions]):
        yield Finding("wording", message)
    if any(len(distinct(trial)) < len(trial) for trial in materials.filler_trials):
        yield Finding("wording", "A practice trial or an attention check has two short versions that print the same.")
    if (trials := len(materials.items) * len(materials.arrangements)) > MAX_TRIALS:
        message = f"The lists would hold {trials:,} trials in all, and the limit is {MAX_TRIALS:,}."
        yield Finding("sentences", f"{message} Use fewer sentences or conditions.")


def is_in_use(item: Item) -> bool:
    sentence = item.sentence
    return sentence is not None and sentence.corpus.published and not sentence.excluded and not sentence.replaced


def find_warnings(materials: Materials) -> Iterator[Finding]:
    sketches, untidy_sources = (
        _sketches(materials),
        {item.id for item in materials.items if STRAY_MARK.search(_run_together(item.text))},
    )
    for condition, sketched in sketches.items():
        if seen := [cell.item for cell in materials.cells_of(condition) if cell.seen_in_training]:
            message = f"“{condition}” was trained on {count(len(seen), 'sentence')} of the study, which flatters it"
            yield Finding("training", f"{message}: {name_some(seen)}.")
        marked = (pk for pk, text in sketched.items() if STRAY_MARK.search(text) and pk not in untidy_sources)
        if untidy := [materials.columns[condition.pk][pk].item for pk in marked]:
            message = f"“{condition}” leaves stray punctuation, such as “,.”, in {count(len(untidy), 'sentence')}"
            yield Finding("marks", f"{message}, by which raters could know it: {name_some(untidy)}.")
    filled = [condition for condition in materials.conditions if materials.cells_of(condition)]
    if len(filled) > 1:
        yield from _rate_gap({condition: materials.mean_rate(condition) or 0 for condition in filled})
        yield from _stop_gap({condition: list(sketches[condition].values()) for condition in filled})
    yield from _lookalikes(sketches)
    yield from _stale_lengths(materials)
    yield from _narrow_pools(materials.study.sampling.get("pools", {}))
    yield from _unfitting_wording(materials)
    counts = Counter(item.text for item in materials.items)
    if twins := [item for item in materials.items if counts[item.text] > 1]:
        yield Finding("sentences", f"Some sentences have the same text, so raters see it twice: {name_some(twins)}.")
    outputs = len(materials.items) // materials.blocks * max(map(len, materials.arrangements), default=0)
    if outputs < len(materials.conditions) and materials.items:
        yield Finding("sentences", "A list has fewer outputs than there are conditions, so no rater sees them all.")
    if materials.minutes > LONG_MINUTES:
        message = f"It takes about {materials.minutes} minutes, and many volunteers will give up. Use smaller blocks."
        yield Finding("square", message)


def _lookalikes(sketches: dict[Condition, dict[int, str]]) -> Iterator[Finding]:
    """Only the pair that is most alike."""
    outputs = {condition: {f"{pk} {text.lower()}" for pk, text in own.items()} for condition, own in sketches.items()}
    same = {pair: len(outputs[pair[0]] & outputs[pair[1]]) for pair in combinations(outputs, 2)}
    if pair := max(same, key=same.__getitem__, default=None):
        total = max(len(outputs[condition]) for condition in pair)
        if same[pair] > MOSTLY_IDENTICAL * total:
            message = f"“{pair[0]}” and “{pair[1]}” give the same text in {same[pair]:,} of {count(total, 'sentence')}."
            yield Finding("identical", f"{message} Only the rest can tell them apart.")


def _narrow_pools(pools: dict[str, dict[str, int]]) -> Iterator[Finding]:
    for corpus, pool in pools.items():
        if pool["covered"] < NARROW_POOL * pool["fitting"]:
            yield Finding(
                "sentences",
                f"The chosen runs and gold cover only {pool['covered']:,} of the {pool['fitting']:,} sentences of "
                f"{corpus} that fit the sample, so it was drawn from those alone. The methods text will say so.",
            )


def _sketches(materials: Materials) -> dict[Condition, dict[int, str]]:
    """By item, each compression's tokens run together, which shows its punctuation without printing it."""
    spell = cache(plain)
    tokens = {
        item.id: [spell(text) for text, _ in item.sentence.token_data] for item in materials.items if item.sentence
    }

    def sketch(cells: list[Cell]) -> Iterator[tuple[int, str]]:
        for cell, kept in zip(cells, all_kept(cells), strict=True):
            own = tokens.get(cell.item.id, [])
            yield cell.item.id, _run_together(cell.text) if kept is None else "".join([own[index] for index in kept])

    return {condition: dict(sketch(materials.cells_of(condition))) for condition in materials.conditions}


def _run_together(text: str) -> str:
    return plain("".join(text.split()))


def _stale_lengths(materials: Materials) -> Iterator[Finding]:
    """Gold can be edited, or drawn again, after a system has taken its lengths."""
    for condition in materials.conditions:
        if target := condition.lengths_from:
            asked: dict[str, int] = {}
            for run in Run.objects.filter(pk__in=condition.stimuli.values("run")).order_by("pk"):
                asked |= Order.of(run).given_lengths or {}
            now = {str(cell.item.sentence_id): cell.length for cell in materials.cells_of(target)}
            if stale := sum(asked.get(sentence, length) != length for sentence, length in now.items()):
                message = f"“{target}” has changed in {count(stale, 'sentence')} since “{condition}” took its lengths."
                yield Finding("rates", message)


def _unfitting_wording(materials: Materials) -> Iterator[Finding]:
    protocol, conditions = materials.study.protocol, materials.conditions
    english = protocol.in_language("en")
    if conditions and english.debrief == preset.DEBRIEF and not any(condition.is_gold for condition in conditions):
        yield Finding("wording", "The debrief says that some compressions were gold, but no condition is.")
    written = {get_language(code).name for code in materials.languages}
    asked = [question["text"] for question in english.screening_questions]
    for name in (language.name for language in LANGUAGES.values()):
        if preset.NATIVE_QUESTION.format(name) in asked and written - {name}:
            yield Finding("wording", f"The sentences are not all in {name}, but the study screens for {name} speakers.")
    if protocol.checks or materials.study.exits or materials.study.id_required:
        yield from (Finding("wording", caution) for caution in draft_cautions(materials.study, materials.minutes))
    if protocol.context and not all(row.get("before") or row.get("after") for row in protocol.checks):
        yield Finding("wording", "Trials show the neighbouring sentences, so an attention check with none stands out.")


def _rate_gap(rates: dict[Condition, float]) -> Iterator[Finding]:
    shortest, longest = min(rates, key=rates.__getitem__), max(rates, key=rates.__getitem__)
    if rates[longest] - rates[shortest] > CONFOUNDING_RATE_GAP:
        yield Finding(
            "rates",
            f"“{longest}” keeps {rates[longest]:.0%} of the tokens and “{shortest}” keeps {rates[shortest]:.0%}. "
            "Longer compressions tend to score higher, so this gap confounds the ratings.",
        )


def _stop_gap(texts: dict[Condition, list[str]]) -> Iterator[Finding]:
    """Printing evens out quotes and spacing, but it adds no token: a habit of dropping the full stop would show."""
    shares = {}
    for condition, own in texts.items():
        endings = Counter(text.rstrip("\"')")[-1:] for text in own)
        shares[condition] = sum(number for ending, number in endings.items() if ending and is_stop(ending)) / len(own)
    least, most = min(shares, key=shares.__getitem__), max(shares, key=shares.__getitem__)
    if shares[most] - shares[least] > STOP_GAP:
        yield Finding(
            "stops",
            f"“{most}” ends {shares[most]:.0%} of its compressions with a full stop and “{least}” ends "
            f"{shares[least]:.0%}, so raters could tell them apart.",
        )
