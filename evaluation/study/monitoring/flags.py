"""Raters who deserve a second look. A flag excludes nobody."""

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet

from ..models import Rater, Study

MIN_TRIALS = 5
FLAGS = {"too_fast": "Too fast", "same_score": "One score throughout", "failed_checks": "Failed checks"}


def _tests(study: Study) -> dict[str, Q]:
    enough = Q(rated__gte=MIN_TRIALS)
    return {
        "too_fast": enough & Q(rated__lt=F("fast_trials") * 2),
        "same_score": enough & Q(lowest_score=F("highest_score")),
        "failed_checks": Q(checks_failed__gt=study.protocol.failures_allowed),
    }


def any_flag(study: Study) -> Q:
    return Q(*_tests(study).values(), _connector=Q.OR)


def raters_with_flags(study: Study) -> QuerySet[Rater]:
    """In order of arrival, ready for `flags_of`."""
    flags = {f"flag_{name}": ExpressionWrapper(test, BooleanField()) for name, test in _tests(study).items()}
    return study.raters.annotate(**flags).order_by("number")


def flags_of(rater: Rater) -> dict[str, bool]:
    return {name: bool(getattr(rater, f"flag_{name}")) for name in FLAGS}
