"""An enrolled rater's steps. Each answers a plain form with a page, and a script with JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_noop

from evaluation.projects.access import View
from evaluation.projects.responses import wants_json

from ..fields import read_number
from ..models import Rater, Study
from ..tasks import InvalidAnswerError
from . import trials
from .forms import read_comment
from .identity import addressed_rater, make_mark, make_ticket, own_link, read_participant, read_ticket, volunteer_page
from .queries import read_trial
from .screens import Step, read_answers, show, show_exit, show_to_all

FIRST_SCORE_STANDS = gettext_noop("You had already scored that sentence, so your first score stands.")


def first_answer_stands() -> str:
    return gettext(FIRST_SCORE_STANDS)


def _is_rating(rater: Rater) -> bool:
    return rater.status == Rater.Status.ACTIVE and rater.study.status != Study.Status.CLOSED


def _current_step(rater: Rater, entered: QueryDict | None = None) -> Step:
    ticket, trial = make_ticket(rater.secret, rater.done + 1), read_trial(rater.study, rater.plan[rater.done])
    return Step(rater.study, ticket, rater.done, len(rater.plan), trial, bool(rater.revealed), entered or QueryDict())


def _urls(rater: Rater) -> dict[str, str]:
    """These name their rater, for a page that stays open while somebody else uses the browser."""
    flags = dict.fromkeys(("begin", "reveal", "score", "comment"), "")
    if rater.status != Rater.Status.WITHDRAWN:
        flags["withdraw"] = f"mark={make_mark(rater.secret)}"
    return {step: own_link(rater.study, rater.participant, flag, f"{step}/") for step, flag in flags.items()}


def show_stranger(request: HttpRequest, study: Study) -> HttpResponse:
    """For a page of one rater in a browser that another has used since. It shows nothing of either."""
    if wants_json(request):
        return _no_place(gettext("That page was somebody else's, or out of date."))
    return show(request, study, "stranger", 403, unsent=read_comment(request.POST))


def current_screen(
    request: HttpRequest, rater: Rater, status: int = 200, entered: QueryDict | None = None, **context: Any
) -> HttpResponse:
    study = rater.study
    context |= {"urls": _urls(rater), "ticket": make_ticket(rater.secret)}
    if _is_rating(rater) and rater.shown is None:
        if "error" in context:
            return show(request, study, "instructions", status, **context)
        return show_to_all(study, "instructions", context["ticket"], context["urls"])
    if _is_rating(rater):
        return show(request, study, "trial", status, **_current_step(rater, entered).context(), **context)
    way = "closed" if rater.status == Rater.Status.ACTIVE else rater.outcome
    context |= {
        "debriefs": rater.status != Rater.Status.SCREENED_OUT,
        "asks_comment": _may_comment(rater) and study.status != Study.Status.CLOSED,
        "has_commented": bool(rater.comment),
        # A redirect at once happens only on leaving, so that a later visit can still withdraw.
        "stays": "done" not in request.GET,
    }
    return show_exit(request, study, way, status, rater.participant or read_participant(request, study), **context)


def _may_comment(rater: Rater) -> bool:
    return rater.study.protocol.final_comment and rater.status == Rater.Status.COMPLETE and not rater.comment


def _onwards(request: HttpRequest, rater: Rater, *, answered_before: bool = False) -> HttpResponse:
    """After a step has been committed: the next step for a script, and otherwise the way back to the one link."""
    if _is_rating(rater) and wants_json(request):
        return _current_step(rater).as_json({"urls": _urls(rater)}, first_answer_stands() if answered_before else "")
    link = own_link(rater.study, rater.participant, "again" * answered_before if _is_rating(rater) else "done")
    return JsonResponse({"next": link}) if wants_json(request) else redirect(link)


def rater_step(step: Callable[[HttpRequest, Rater, int], HttpResponse]) -> View:
    """A POST by an enrolled rater. The step gets the position that their ticket names."""

    @volunteer_page
    @wraps(step)
    def view(request: HttpRequest, study: Study, rater: Rater | None) -> HttpResponse:
        link = own_link(study, read_participant(request, study))
        if request.method != "POST":
            return redirect(link)  # as after "Try again" on an error page
        if (rater := addressed_rater(request, study, rater)) is None:
            if wants_json(request):
                return _no_place(gettext("This browser has no place in the study."))
            return show_exit(request, study, "cookies", 403, retry_url=link)
        position = read_ticket(request, rater.secret)
        if position is None:
            return show_stranger(request, study)
        try:
            return step(request, rater, position)
        except trials.RefusedError as error:
            return _refuse(request, rater, error.status, str(error))
        except InvalidAnswerError as error:
            if position <= rater.done:
                return _onwards(request, rater, answered_before=True)
            return _refuse(request, rater, error.status, str(error), request.POST)

    return view


def _not_saved(reason: str) -> str:
    return gettext("Not saved.") + " " + reason


def _no_place(reason: str) -> HttpResponse:
    advice = gettext("To go on, open the link that you were given.")
    return JsonResponse({"error": f"{_not_saved(reason)} {advice}"}, status=403)


def _refuse(
    request: HttpRequest, rater: Rater, status: int, reason: str, entered: QueryDict | None = None
) -> HttpResponse:
    """With `entered`, the form is filled in again. Otherwise only a comment is given back, to copy."""
    if wants_json(request):
        return JsonResponse({"error": _not_saved(reason)}, status=status)
    unsent = "" if entered else read_comment(request.POST)
    return current_screen(request, rater, status, entered, error=_not_saved(reason), unsent=unsent)


def _differs(rater: Rater, position: int, answers: trials.Answers) -> bool:
    stored = trials.stored_answers(rater, position)
    return any(stored.get(name) != value for name, value in answers.items())


@rater_step
def begin(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    trials.begin(rater)
    return _onwards(request, rater)


@rater_step
def reveal(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    study, is_stale = rater.study, position <= rater.done
    answers = read_answers(study, trials.trial_at(rater, position), study.protocol.first_criteria, request.POST)
    if trials.reveal(rater, position, answers, browser_ms=read_number(request.POST, "elapsed")):
        return _onwards(request, rater)
    return _onwards(request, rater, answered_before=is_stale or (bool(answers) and _differs(rater, position, answers)))


@rater_step
def score(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    study, trial = rater.study, trials.trial_at(rater, position)
    if "amend" in request.POST:
        return _amend(request, rater, position)
    answers = read_answers(study, trial, study.protocol.last_criteria, request.POST)
    comment = read_comment(request.POST) if study.protocol.trial_comments else ""
    if trials.score(rater, position, answers, comment=comment, browser_ms=read_number(request.POST, "elapsed")):
        return _onwards(request, rater)
    return _onwards(request, rater, answered_before=_differs(rater, position, answers))


def _amend(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    """Draw an answer that is still being put together, and store nothing."""
    if position <= rater.done:
        return _onwards(request, rater, answered_before=True)
    if wants_json(request):
        return _current_step(rater, request.POST).as_json({"urls": _urls(rater)})
    return current_screen(request, rater, entered=request.POST)


@rater_step
def comment(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    """It is taken even if the study has closed meanwhile."""
    text = read_comment(request.POST)
    if _may_comment(rater):
        with transaction.atomic():
            Rater.objects.filter(pk=rater.pk, status=Rater.Status.COMPLETE, comment="").update(comment=text)
        rater.refresh_from_db(fields=["comment"])
    if text and text != rater.comment:
        raise trials.RefusedError(gettext("The study takes one comment, when you have finished."))
    return _onwards(request, rater)
