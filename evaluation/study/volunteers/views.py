"""The volunteers' pages before and after the trials. No GET stores anything, and every POST is safe to repeat."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from ..models import Rater, Study
from . import enrolment, identity, steps
from .forms import JoinForm
from .identity import (
    addressed_rater,
    is_from_platform,
    make_mark,
    make_ticket,
    must_ask_for_id,
    own_link,
    read_participant,
    read_secret,
    read_ticket,
    set_secret,
    volunteer_page,
)
from .screens import show, show_exit, show_to_all
from .steps import current_screen, first_answer_stands, show_stranger


@volunteer_page
def take(request: HttpRequest, study: Study, rater: Rater | None) -> HttpResponse:
    """The one link: it shows whatever comes next for this visitor."""
    participant, rater = read_participant(request, study), addressed_rater(request, study, rater)
    # Where ids are asked for, one that was given earlier in this browser may be somebody else's.
    if rater is not None and not (must_ask_for_id(request, study) and rater.participant_digest):
        if request.method == "POST":
            return set_secret(redirect(own_link(study, rater.participant or participant)), study, rater.secret)
        notice = first_answer_stands() if "again" in request.GET else ""
        return set_secret(current_screen(request, rater, notice=notice), study, rater.secret)
    secret = read_secret(request)
    try:
        if request.method == "POST":
            return _join(request, study, secret, participant)
        enrolment.check_room(study, from_platform=is_from_platform(request, study))
    except enrolment.NoPlaceError as error:
        # Somebody who typed their id, and now comes in another browser, may hold one of the places.
        asks_id = error.reason != "draft" and must_ask_for_id(request, study)
        status = 429 if error.reason == "busy" else 200
        return show_exit(request, study, error.reason, status, participant, asks_id=asks_id)
    secret = secret or enrolment.new_secret()
    urls, asks_id = _welcome_urls(study, participant), must_ask_for_id(request, study)
    return set_secret(show_to_all(study, "welcome", make_ticket(secret), urls, asks_id), study, secret)


def _welcome_urls(study: Study, participant: str) -> dict[str, str]:
    return {"declined": own_link(study, participant, page="declined/")}


def _join(request: HttpRequest, study: Study, secret: str, participant: str) -> HttpResponse:
    if not secret:
        return show_exit(request, study, "cookies", 403, retry_url=request.get_full_path())
    form = JoinForm(study.protocol, request.POST, asks_id=must_ask_for_id(request, study))
    if form.is_valid() and read_ticket(request, secret) is None:
        form.add_error(None, gettext("The page was out of date. Please press the button again."))
    if form.errors:
        urls = _welcome_urls(study, participant)
        return show(request, study, "welcome", 400, form=form, ticket=make_ticket(secret), urls=urls)
    participant = participant or form.cleaned_data.get("participant", "")
    rater = enrolment.enrol(
        study,
        # An id outranks the cookie, which on a shared computer may be somebody else's.
        secret="" if participant else secret,
        participant=participant,
        answers=form.answers,
        from_platform=is_from_platform(request, study),
    )
    link = own_link(study, rater.participant or participant, "done" * (rater.status != Rater.Status.ACTIVE))
    return set_secret(redirect(link), study, rater.secret)


@volunteer_page
def withdraw(request: HttpRequest, study: Study, rater: Rater | None) -> HttpResponse:
    rater = addressed_rater(request, study, rater)
    if rater is not None and request.GET.get("mark") not in (None, make_mark(rater.secret)):
        return show_stranger(request, study)
    if rater is None or rater.status == Rater.Status.WITHDRAWN:
        return redirect(own_link(study, read_participant(request, study)))
    if request.method == "POST" and read_ticket(request, rater.secret) is not None:
        enrolment.withdraw(rater)
        return redirect(own_link(study, rater.participant, "done"))
    context = {"ticket": make_ticket(rater.secret), "back": own_link(study, rater.participant)}
    status = 403 if request.method == "POST" else 200
    return show(request, study, "withdraw", status, has_platform_id=bool(rater.participant), **context)


@volunteer_page
@require_safe
def declined(request: HttpRequest, study: Study, rater: Rater | None) -> HttpResponse:
    """It shows nothing of the cookie's rater, who on a shared computer is somebody else."""
    participant = read_participant(request, study)
    if enrolment.find_participant(study, participant):
        return redirect(own_link(study, participant))
    return show_exit(request, study, "declined", participant=participant, may_have_begun=rater and not participant)


# Their released paths.
rater_step, begin, reveal, score, comment = steps.rater_step, steps.begin, steps.reveal, steps.score, steps.comment
FIRST_SCORE_STANDS, page_or_form = steps.FIRST_SCORE_STANDS, identity.page_or_form
