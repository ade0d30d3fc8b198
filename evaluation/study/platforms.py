"""Keeping to Prolific's rules, and where a study would break them. docs/studies.md gives their sources."""

from collections.abc import Iterator

from .models import Study
from .protocol import Protocol

SHORT_STUDY_MINUTES = 5
UNSUITED = "did not qualify"


def failures_to_allow(checks: int) -> int:
    """The default: a rater fails on their second failed check, if there is a second."""
    return 1 if checks > 1 else 0


def check_caution(protocol: Protocol, minutes: int) -> Iterator[str]:
    if protocol.checks and not protocol.failures_allowed and minutes >= SHORT_STUDY_MINUTES:
        yield (
            f"One failed attention check counts as failing here. In a study of {SHORT_STUDY_MINUTES} minutes or more, "
            "Prolific allows a rejection only after two. Have two or more checks, and allow one failure."
        )


def may_turn_away(study: Study, participant: str = "") -> bool:
    """Prolific lets everybody that it sends finish and be paid. An id, or a completion code, shows a platform."""
    return study.protocol.screens_platforms or not (participant or study.exits)


def screening_caution(protocol: Protocol) -> Iterator[str]:
    if protocol.screens_platforms:
        for question in protocol.screening_questions:
            yield (
                f"“{question['text']}” screens people out. Prolific allows that only if the question repeats, word for "
                "word, a prescreener that you have set there, or if you use its custom screening and pay those who are "
                "screened out. Otherwise untick “Turn away a platform's raters too”, under Wording."
            )


def draft_cautions(study: Study, minutes: int) -> Iterator[str]:
    """Screening is mentioned only once the study is set up for a platform."""
    yield from check_caution(study.protocol, minutes)
    if study.exits or study.id_required:
        yield from screening_caution(study.protocol)
