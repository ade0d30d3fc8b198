"""How a study's ratings were collected, in the words of a methods section. Every clause comes from its record."""

import re
from collections import Counter
from collections.abc import Iterator

from evaluation.stats.wording import count, join

from ..models import Rater, Study
from ..protocol import LANGUAGES
from .provenance import conditions_paragraph, sentences_paragraph

# The word for "automatic" starts alike in every language that the wording ships in.
_ON_ORIGINS = re.compile(r"autom[aá]t|computer", re.IGNORECASE)
_ALL_AUTOMATIC = "All the short versions that you will see were made automatically"


def procedure(study: Study) -> str:
    """Short paragraphs, with a blank line between them. Tersely does not know how imported ratings were collected."""
    if study.imported:
        return ""
    paragraphs = [
        sentences_paragraph(study),
        conditions_paragraph(study),
        " ".join([*design_sentences(study), *task_sentences(study)]),
    ]
    if not study.simulated:
        paragraphs += [
            " ".join([*briefing_sentences(study), *safeguard_sentences(study)]),
            participants_paragraph(study),
        ]
    return "\n\n".join(filter(None, paragraphs))


def design_sentences(study: Study) -> list[str]:
    blocks = study.list_count // study.lists_a_block
    seen = f"each sentence of one of {blocks} blocks" if blocks > 1 else "each sentence"
    unshown = len(study.identical_trials())
    sentences = [
        f"A {study.task.design_name} spread the {study.conditions.count()} conditions over {study.list_count} lists, "
        f"so that a rater saw {seen} {'at most ' * bool(unshown)}once, in a random order."
    ]
    if unshown:
        sentences.append(f"We did not show {count(unshown, 'comparison')} whose compressions were identical.")
    return sentences


def task_sentences(study: Study) -> Iterator[str]:
    protocol = study.protocol
    yield f"Raters {study.task.procedure(protocol)}."
    for name, question in protocol.criteria.items():
        labels = protocol.labels_of(name)
        ends = f", from {protocol.scale[0]} ({labels[0]}) to {protocol.scale[-1]} ({labels[-1]})"
        ends *= "labels" in study.task.settings
        early = ", before the original was shown" * (name in protocol.early_criteria)
        said = f"The prompt{f' for {name}' * (len(protocol.criteria) > 1)} was “{question}”{ends}{early}"
        yield said if said.endswith((".”", "?”", "!”")) else f"{said}."
    options = {
        "They read the original first, and pressed a button to see the rest.": protocol.reveal
        and not protocol.early_criteria,
        "The neighbouring sentences were shown.": protocol.context,
        "Deleted words were struck out.": protocol.strike,
        f"The pages were in {LANGUAGES[protocol.language]}.": protocol.language != "en",
    }
    yield from (sentence for sentence, holds in options.items() if holds)


def briefing_sentences(study: Study) -> Iterator[str]:
    """What raters were told of where the compressions came from. Wording that is not ours is quoted."""
    instructions = " ".join(study.protocol.in_language("en").instructions.replace("*", "").split())
    for sentence in re.split(r"(?<=[.!?])\s+", instructions):
        if sentence.startswith(_ALL_AUTOMATIC):
            has_gold = any(condition.is_gold for condition in study.conditions.all())
            yield f"Raters were told that every compression was automatic{', though some were gold' * has_gold}."
        elif _ON_ORIGINS.search(sentence):
            yield f"The instructions said: “{sentence}”"


def _screening_sentences(study: Study) -> Iterator[str]:
    """A platform's raters may have taken part whatever they answered, and the researcher may have included them."""
    started = study.raters.filter(rated__gt=0).values_list("answers", "excluded")
    for question in study.protocol.screening_questions:
        name, accepted = question["name"], question["accepted"]
        wanted = f"{join((f'“{answer}”' for answer in accepted), 'or')} to “{question['text']}”"
        others = [excluded for answers, excluded in started if name in answers and answers[name] not in accepted]
        if others:
            fate = "them" if all(others) else f"{sum(others) or 'none'} of them"
            yield f"We required the answer {wanted}, but let those from a recruiting platform finish."
            yield f"{count(len(others), 'rater')} answered otherwise, and we excluded {fate}."
        else:
            yield f"Only those who answered {wanted} took part."


def safeguard_sentences(study: Study) -> list[str]:
    protocol, sentences = study.protocol, list(_screening_sentences(study))
    extras = {"practice trial": protocol.practice, "attention check": protocol.checks}
    if present := [count(len(trials), name) for name, trials in extras.items() if trials]:
        sentences.append(f"Each list also held {join(present)}, which we did not analyse.")
    return sentences


def participants_paragraph(study: Study, *, with_reasons: bool = True) -> str:
    started = study.raters.filter(rated__gt=0)
    finished = started.filter(status=Rater.Status.COMPLETE)
    reasons = Counter(started.filter(excluded=True).order_by("number").values_list("exclusion_reason", flat=True))
    detail = "; ".join(f"{reason}: {number}" for reason, number in reasons.items())
    excluded = f"we excluded {reasons.total()}{f' ({detail})' * with_reasons}" if reasons else "we excluded none"
    sentences = [f"Of {count(started.count(), 'rater')} who gave scores, {finished.count():,} finished; {excluded}."]
    if kept := finished.filter(excluded=False, checks_failed__gt=study.protocol.failures_allowed).count():
        sentences.append(f"We kept {count(kept, 'rater')} who failed the attention checks.")
    if withdrawn := study.raters.filter(status=Rater.Status.WITHDRAWN).count():
        sentences.append(f"Another {withdrawn:,} withdrew, which erased their data.")
    return " ".join(sentences)
