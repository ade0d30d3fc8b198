"""The columns of every table that a study exports, each with its type and meaning."""

from collections.abc import Iterator

from ..models import ImportedRatings, Study
from ..monitoring.flags import MIN_TRIALS
from ..tasks.base import TEXTS, Columns

PARTICIPANT: Columns = {"participant": ("text", "The id from the recruiting platform. Only there if asked for.")}
_RATER: Columns = {
    "rater": ("text", "The rater's label, in order of arrival."),
    "status": ("text", "complete, active or timed_out; in the table of raters also screened_out or withdrawn."),
    "list": ("integer", "The rater's list, from 1."),
}
_MARKS: Columns = {
    "excluded": ("boolean", "A researcher excluded the rater."),
    "exclusion_reason": ("text", "Why."),
    "too_fast": ("boolean", f"Over half of the rater's trials, of {MIN_TRIALS} or more, were under the fast limit."),
    "same_score": ("boolean", f"The rater gave one answer throughout, on {MIN_TRIALS} or more trials."),
    "failed_checks": ("boolean", "The rater failed more attention checks than the study allows."),
    "simulated": ("boolean", "The ratings come from a program, not from people."),
}
_TRIAL: Columns = {
    "criterion": ("text", "What was asked."),
    "position": ("integer", "The trial's place in the rater's order, from 1, counting practice and checks."),
}
_SENTENCE: Columns = {
    "sentence": ("text", "The sentence's id, after its corpus's name where two ids would be confused.")
}
_PLACE: Columns = {
    "corpus": ("text", "The sentence's corpus."),
    "document": ("text", "The sentence's document."),
    "block": ("integer", "The block of sentences, from 1."),
}
_TIMES: Columns = {
    "reading_ms": ("integer", "From the previous score, or the start, to the reveal, by the server's clock."),
    "rating_ms": ("integer", "From the reveal to the score, by the server's clock."),
    "browser_reading_ms": ("integer", "From showing the sentence to the press, by the browser. Needs JavaScript."),
    "browser_rating_ms": ("integer", "From showing the compression to the score, by the browser. Needs JavaScript."),
    "rated_at": ("time", "When the score was stored, in ISO 8601 and UTC."),
    "comment": ("text", "The rater's comment on the trial."),
}

# Programs may read a table of scores by position, so these stay where they are, and newer columns follow them.
_SCORE_ORDER = [
    *(*_RATER, "sentence", "system", "criterion", "score", "position", *_PLACE, "gold", "source"),
    *("original", "compression", "rate", "scale_points", *_TIMES, *_MARKS),
]
CHECKS: Columns = {
    **_RATER,
    "kind": ("text", "practice or check."),
    "criterion": _TRIAL["criterion"],
    "score": ("integer", "The number chosen: a score, or the place of the better output. Empty for other answers."),
    "position": _TRIAL["position"],
    "passed": ("boolean", "The check accepts this answer. Empty for practice."),
    "original": TEXTS["original"],
    "compression": ("text", "The compression as shown. Several are in the order shown, with | between them."),
    **_TIMES,
    **_MARKS,
    "answer": ("text", "The answer in words."),
}
PAYMENTS: Columns = {
    "id": ("text", "The id from the recruiting platform."),
    "outcome": ("text", "complete, failed_checks, screened_out, active, timed_out, or stopped_by_close."),
    "minutes": ("number", "From consent to the last score, breaks included."),
    "checks_failed": ("integer", "Attention checks failed."),
    "trials_done": ("integer", "Trials answered, with practice and checks."),
    "excluded": ("boolean", "A researcher excluded the rater. That says nothing of whether they are owed pay."),
    "exclusion_reason": _MARKS["exclusion_reason"],
}
CODEBOOK = ["table", "column", "type", "description"]


def answer_columns(study: Study) -> Columns:
    """Those that do not depend on who answered."""
    return {**_SENTENCE, "criterion": _TRIAL["criterion"], **study.task.columns(study.protocol), **_PLACE}


def rating_columns(study: Study) -> Columns:
    columns = {**_RATER, **answer_columns(study), **_TRIAL, **_TIMES, **_MARKS}
    return {name: columns[name] for name in _SCORE_ORDER} | columns if columns.keys() >= set(_SCORE_ORDER) else columns


def imported_columns(study: Study) -> Columns:
    own = {
        "rater": ("text", "The rater, as the imported file names them."),
        "status": ("text", "complete, unfinished or excluded."),
        "sentence": ("text", "The sentence, as the imported file names it."),
        "score": ("number", "As in the imported file. A scale of words counts from 1."),
        "position": ("integer", "A number for the trial, among its rater's."),
        "category": ("text", "The kind of error; empty for no errors."),
        "severity": ("text", "How grave the error is."),
        "rate": ("number", "The compression rate that the imported file gives."),
    }
    known = rating_columns(study) | own
    columns = ImportedRatings.objects.defer("packed").get(study=study).columns
    return {name: known.get(name, ("text", "From the imported file.")) for name in columns}


def rater_columns(study: Study) -> Columns:
    questions = {
        f"answer_{question['name']}": ("text", f"{question['text']} {' / '.join(question['choices'])}".strip())
        for question in study.protocol.questions
    }
    return {
        **_RATER,
        "seed": ("integer", "The seed of the rater's order."),
        "sentences_rated": ("integer", "Trials scored, without practice and checks."),
        "checks_failed": PAYMENTS["checks_failed"],
        "consented_at": ("time", "In ISO 8601 and UTC."),
        "finished_at": ("time", "In ISO 8601 and UTC."),
        "minutes": PAYMENTS["minutes"],
        **questions,
        "comment": ("text", "The rater's comment at the end."),
        **_MARKS,
    }


def codebook_rows(study: Study, tables: dict[str, Columns] | None = None) -> Iterator[list[str]]:
    if tables is None:
        answers = {"ratings": rating_columns(study), "raters": rater_columns(study), "checks": CHECKS}
        tables = {name: columns | PARTICIPANT for name, columns in answers.items()} | {"payments": PAYMENTS}
    protocol = study.protocol
    systems = "One of: " + ", ".join(condition.name for condition in study.conditions.all()) + "."
    details = {
        "criterion": " ".join(f"{name}: {prompt}".removesuffix(": ") for name, prompt in protocol.criteria.items()),
        **dict.fromkeys(("system", "first", "second"), systems),
        "too_fast": f"The limit is {protocol.fast_seconds:g} seconds.",
        "failed_checks": f"It allows {protocol.failures_allowed} of {len(protocol.checks)}.",
    }
    for table, columns in tables.items():
        for column, (kind, description) in columns.items():
            yield [table, column, kind, f"{description} {details.get(column, '')}".strip()]


RATINGS = rating_columns(Study())  # the released name for those of the paper's study
