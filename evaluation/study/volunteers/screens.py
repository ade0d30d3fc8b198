"""What a volunteer sees. The researcher's preview draws the same screens."""

from typing import Any, TypedDict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ..exits import EXITS, WAITS
from ..models import Study
from ..protocol import MAX_COMMENT, Protocol


class TrialState(TypedDict):
    """All that the browser learns about a trial."""

    ticket: str
    heading: str
    done: int
    total: int
    language: str
    original: str
    compression: str | None


def trial_state(
    protocol: Protocol, ticket: str, done: int, total: int, texts: tuple[str, str, str], is_revealed: bool
) -> TrialState:
    language, original, compression = texts
    practice = len(protocol.practice)
    if done < practice:
        heading = f"Practice {done + 1} of {practice}"
    else:
        heading = f"Sentence {done + 1 - practice} of {total - practice}"
    return TrialState(
        ticket=ticket,
        heading=heading,
        done=done,
        total=total,
        language=language,
        original=original,
        compression=compression if is_revealed else None,
    )


def show(request: HttpRequest, study: Study, screen: str, status: int = 200, **context: Any) -> HttpResponse:
    # The templates get no model, so that none can print a name that raters must not see.
    protocol = study.protocol
    context |= {
        "protocol": protocol,
        "minutes": study.minutes,
        "sentence_count": study.trial_count - len(protocol.practice),
        "max_comment": MAX_COMMENT,
    }
    response = render(request, f"study/volunteer/{screen}.html", context, status=status)
    response["Cache-Control"] = "no-store"  # Back then shows where the rater really is.
    return response


def show_exit(request: HttpRequest, study: Study, way: str, status: int = 200, **context: Any) -> HttpResponse:
    platform = study.exits.get(way)
    if way == "failed_checks" and not platform:
        platform = study.exits.get("complete")  # They did the work, and must be able to show it.
    is_forwarded = study.forward_at_once and not any(map(context.get, ("preview", "asks_comment", "asks_id")))
    details = {"exit": (EXITS | WAITS)[way], "platform": platform, "is_forwarded": is_forwarded}
    return show(request, study, "exit", status, may_retry=way in (*WAITS, "full", "paused"), **details, **context)
