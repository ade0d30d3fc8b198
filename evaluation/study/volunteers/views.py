"""The volunteers' pages. No GET stores anything, and every POST is safe to repeat."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from evaluation.projects.access import View, public
from evaluation.projects.responses import problem, wants_json

from ..models import Rater, Study
from . import enrolment, trials
from .forms import JoinForm, read_comment, read_number, read_scores
from .identity import identify, make_ticket, must_ask_for_id, read_participant, read_secret, read_ticket, set_secret
from .queries import read_texts
from .screens import TrialState, show, show_exit, trial_state

FIRST_SCORE_STANDS = "You had already scored that sentence, so your first score stands."
page_or_form = require_http_methods(["GET", "HEAD", "POST"])


@public
@csrf_exempt
@page_or_form
def take(request: HttpRequest, token: str) -> HttpResponse:
    """The one link: it shows whatever comes next for this visitor."""
    (study, rater), secret = identify(request, token), read_secret(request)
    if participant := read_participant(request, study):
        rater = enrolment.find_participant(study, participant)
    if rater is not None:
        notice = FIRST_SCORE_STANDS if "again" in request.GET else ""
        response = (
            redirect(study.volunteer_path) if request.method == "POST" else _screen(request, rater, notice=notice)
        )
        return set_secret(response, study, rater.secret)
    try:
        if request.method == "POST":
            return _join(request, study, secret, participant)
        enrolment.check_room(study)
    except enrolment.NoPlaceError as error:
        # Somebody who typed their id, and now comes in another browser, may hold one of the places.
        asks_id = error.reason != "draft" and must_ask_for_id(request, study)
        return show_exit(request, study, error.reason, 429 if error.reason == "busy" else 200, asks_id=asks_id)
    form = JoinForm(study.protocol, asks_id=must_ask_for_id(request, study))
    return _welcome(request, study, secret or enrolment.new_secret(), form)


def _welcome(request: HttpRequest, study: Study, secret: str, form: JoinForm, status: int = 200) -> HttpResponse:
    urls = {"declined": reverse("study:declined", args=[study.token])}
    response = show(request, study, "welcome", status, form=form, ticket=make_ticket(secret), urls=urls)
    return set_secret(response, study, secret)


def _join(request: HttpRequest, study: Study, secret: str, participant: str) -> HttpResponse:
    if not secret:
        return show_exit(request, study, "cookies", 403, retry_url=request.get_full_path())
    form = JoinForm(study.protocol, request.POST, asks_id=must_ask_for_id(request, study))
    if form.is_valid() and read_ticket(request, secret) is None:
        form.add_error(None, "The page was out of date. Please press the button again.")
    if form.errors:
        return _welcome(request, study, secret, form, 400)
    participant = participant or form.cleaned_data.get("participant", "")
    # An id outranks the cookie, which on a shared computer may be somebody else's.
    rater = enrolment.enrol(study, secret="" if participant else secret, participant=participant, answers=form.answers)
    return set_secret(redirect(study.volunteer_path), study, rater.secret)


def _is_rating(rater: Rater) -> bool:
    return rater.status == Rater.Status.ACTIVE and rater.study.status != Study.Status.CLOSED


def _current_trial(rater: Rater) -> TrialState:
    ticket, texts = make_ticket(rater.secret, rater.done + 1), read_texts(rater.plan[rater.done])
    return trial_state(rater.study.protocol, ticket, rater.done, len(rater.plan), texts, rater.revealed is not None)


def _screen(request: HttpRequest, rater: Rater, status: int = 200, **context: Any) -> HttpResponse:
    study, steps = rater.study, ["begin", "reveal", "score", "comment"]
    if rater.status != Rater.Status.WITHDRAWN:
        steps.append("withdraw")
    context["urls"] = {step: reverse(f"study:{step}", args=[study.token]) for step in steps}
    context["ticket"] = make_ticket(rater.secret)
    if _is_rating(rater) and rater.shown is None:
        return show(request, study, "instructions", status, **context)
    if _is_rating(rater):
        return show(request, study, "trial", status, trial=_current_trial(rater), **context)
    way = "closed" if rater.status == Rater.Status.ACTIVE else rater.outcome
    context["debriefs"] = rater.status != Rater.Status.SCREENED_OUT
    context |= {"asks_comment": _may_comment(rater), "has_commented": bool(rater.comment)}
    return show_exit(request, study, way, status, **context)


def _may_comment(rater: Rater) -> bool:
    is_asked = rater.study.protocol.final_comment and rater.study.status != Study.Status.CLOSED
    return is_asked and rater.status == Rater.Status.COMPLETE and not rater.comment


def _onwards(request: HttpRequest, rater: Rater, *, scored_before: bool = False) -> HttpResponse:
    """After a step has been committed: the next trial for a script, and otherwise the way back to the one link."""
    if not wants_json(request):
        return redirect(rater.study.volunteer_path + "?again" * scored_before)
    if not _is_rating(rater):
        return JsonResponse({"next": rater.study.volunteer_path})
    return JsonResponse({"trial": _current_trial(rater), "notice": FIRST_SCORE_STANDS * scored_before})


def rater_step(step: Callable[[HttpRequest, Rater, int], HttpResponse]) -> View:
    """A POST by an enrolled rater. The step gets the position that their ticket names."""

    @public
    @csrf_exempt
    @page_or_form
    @wraps(step)
    def view(request: HttpRequest, token: str) -> HttpResponse:
        if request.method != "POST":
            return redirect("study:take", token)  # as after "Try again" on an error page
        study, rater = identify(request, token)
        if rater is None:
            if wants_json(request):
                return problem(request, 403, "Not saved", "This browser has no place in the study.")
            return show_exit(request, study, "cookies", 403, retry_url=study.volunteer_path)
        position = read_ticket(request, rater.secret)
        if position is None:
            return _refuse(request, rater, 403, "That page was somebody else's, or out of date.")
        try:
            return step(request, rater, position)
        except trials.RefusedError as error:
            return _refuse(request, rater, error.status, str(error))

    return view


def _refuse(request: HttpRequest, rater: Rater, status: int, reason: str) -> HttpResponse:
    if wants_json(request):
        return problem(request, status, "Not saved", reason)
    return _screen(request, rater, status, error=f"Not saved. {reason}", comment=read_comment(request.POST))


@rater_step
def begin(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    trials.begin(rater)
    return _onwards(request, rater)


@rater_step
def reveal(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    is_stale = position <= rater.done
    trials.reveal(rater, position, browser_ms=read_number(request.POST, "elapsed"))
    return _onwards(request, rater, scored_before=is_stale)


@rater_step
def score(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    protocol = rater.study.protocol
    scores = read_scores(request.POST, protocol)
    comment = read_comment(request.POST) if protocol.trial_comments else ""
    if trials.score(rater, position, scores, comment=comment, browser_ms=read_number(request.POST, "elapsed")):
        return _onwards(request, rater)
    stored = dict(rater.ratings.filter(position=position).values_list("criterion", "score"))
    return _onwards(request, rater, scored_before=stored != scores)


@rater_step
def comment(request: HttpRequest, rater: Rater, position: int) -> HttpResponse:
    if _may_comment(rater):
        with transaction.atomic():
            finished = Rater.objects.filter(pk=rater.pk, status=Rater.Status.COMPLETE, comment="")
            finished.update(comment=read_comment(request.POST))
    return _onwards(request, rater)


@public
@csrf_exempt
@page_or_form
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    study, rater = identify(request, token)
    if rater is None or rater.status == Rater.Status.WITHDRAWN:
        return redirect("study:take", token)
    if request.method == "POST" and read_ticket(request, rater.secret) is not None:
        enrolment.withdraw(rater)
        return redirect("study:take", token)
    context = {"ticket": make_ticket(rater.secret), "back": study.volunteer_path}
    status = 403 if request.method == "POST" else 200
    return show(request, study, "withdraw", status, has_platform_id=bool(rater.participant), **context)


@public
@require_safe
def declined(request: HttpRequest, token: str) -> HttpResponse:
    study, rater = identify(request, token)
    if rater is not None:
        return redirect("study:take", token)
    return show_exit(request, study, "declined")
