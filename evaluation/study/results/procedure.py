"""How a study's ratings were collected, in the words of a methods section. Every clause comes from its settings."""

from collections import Counter
from typing import Any

from evaluation.stats.wording import count, join

from .. import preset
from ..models import Rater, Study


def procedure(study: Study) -> str:
    parts = [_materials(study), _lists(study), _task(study)]
    return " ".join(parts if study.simulated else [*parts, *_safeguards(study), _participants(study)])


def _materials(study: Study) -> str:
    corpora = Counter(study.items.values_list("corpus", flat=True))
    sources = join(
        f"{number} from {name}" if len(corpora) > 1 else f"all from {name}" for name, number in corpora.items()
    )
    return f"The study used {count(corpora.total(), 'sentence')} ({sources}), {_choice(study.sampling)}."


def _choice(sampling: dict[str, Any]) -> str:
    if not sampling:
        return "chosen by us"
    shortest, longest = sampling["min_tokens"], sampling["max_tokens"]
    lengths = f"{shortest} to {longest}" if longest else f"at least {shortest}"
    drawn = f"drawn at random (seed {sampling['seed']}) from those of {lengths} tokens"
    corpora = sampling.get("split_corpora")
    return f"{drawn}, in the {sampling['split']} split of {join(corpora)}" if corpora else drawn


def _lists(study: Study) -> str:
    conditions = study.conditions.count()
    blocks = study.list_count // conditions
    seen = f"each sentence of one of {blocks} blocks" if blocks > 1 else "each sentence"
    return (
        f"A Latin square spread the {conditions} conditions over {study.list_count} lists, so that a rater saw {seen} "
        "once, in one condition and in a random order."
    )


def _task(study: Study) -> str:
    protocol = study.protocol
    questions = join(f"“{prompt}”" for prompt in protocol.criteria.values())
    return (
        f"Raters read the original, pressed a button to reveal its compression, and answered {questions} on "
        f"{'separate scales' if protocol.separate_scales else 'a scale'} from 1 ({protocol.labels[0]}) to "
        f"{len(protocol.labels)} ({protocol.labels[-1]})."
    )


def _safeguards(study: Study) -> list[str]:
    protocol = study.protocol
    sentences = [
        f"Only those who answered {join((f'“{answer}”' for answer in question['accepted']), 'or')} to "
        f"“{question['text']}” took part."
        for question in protocol.questions
        if question["accepted"]
    ]
    if protocol.instructions == preset.INSTRUCTIONS:
        sentences.append("Raters were told that every compression was automatic.")
    extras = {"practice trial": protocol.practice, "attention check": protocol.checks}
    if present := [count(len(trials), name) for name, trials in extras.items() if trials]:
        sentences.append(f"Each list also held {join(present)}, which we did not analyse.")
    return sentences


def _participants(study: Study) -> str:
    started = study.raters.filter(rated__gt=0)
    finished = started.filter(status=Rater.Status.COMPLETE)
    reasons = Counter(started.filter(excluded=True).order_by("number").values_list("exclusion_reason", flat=True))
    detail = "; ".join(f"{reason}: {number}" for reason, number in reasons.items())
    excluded = f"we excluded {reasons.total()} ({detail})" if reasons else "we excluded none"
    sentences = [f"Of {count(started.count(), 'rater')} who gave scores, {finished.count():,} finished; {excluded}."]
    if kept := finished.filter(excluded=False, checks_failed__gt=study.protocol.failures_allowed).count():
        sentences.append(f"We kept {count(kept, 'rater')} who failed the attention checks.")
    if withdrawn := study.raters.filter(status=Rater.Status.WITHDRAWN).count():
        sentences.append(f"Another {withdrawn:,} withdrew, which erased their data.")
    return " ".join(sentences)
