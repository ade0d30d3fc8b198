"""Any list as a volunteer would see it. The place in the list lives in the address, so nothing is stored."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponseBase, JsonResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.utils import translation

from compressor.errors import TerselyError
from evaluation.projects.access import SignedInRequest
from evaluation.projects.responses import wants_json

from ...access import study_page
from ...fields import read_number
from ...models import Stimulus, Study, as_ids
from ...platforms import may_turn_away
from ...square import order_trials
from ...tasks import InvalidAnswerError, Trial
from ...volunteers.forms import JoinForm
from ...volunteers.screens import Step, read_answers, show, show_exit
from ...volunteers.trials import check_answers
from ..checks import find_problems
from ..stimuli import Materials, gather

Link = Callable[[str], str]


def _drafted(materials: Materials, number: int) -> tuple[list[Trial], list[Trial]]:
    """A list's own trials, and the practice and checks. Sentences that still lack an output are left out."""
    rows = materials.list_at(number)
    cells = materials.printed(item for item, _ in rows)
    found = [[cells.get((item.pk, condition.pk)) for condition in conditions] for item, conditions in rows]
    whole: list[Trial] = [list(filter(None, trial)) for trial in found if all(trial)]
    rated = list(filter(materials.is_shown, whole))
    if not rated:
        problem = next(find_problems(materials), None)
        raise TerselyError(problem.message if problem else f"List {number} has only identical outputs.")
    materials.add_details(output for trial in rated for output in trial)
    return rated, list(materials.filler_trials)


def _frozen(study: Study, number: int) -> tuple[list[Trial], list[Trial]]:
    fillers, rated = study.trial_lists.filter(number__in=(0, number)).values_list("trials", flat=True)
    outputs = Stimulus.objects.in_bulk([pk for entry in (*fillers, *rated) for pk in as_ids(entry)])
    own, extra = ([[outputs[pk] for pk in as_ids(entry)] for entry in entries] for entries in (rated, fillers))
    return list(own), list(extra)


def _trials(study: Study, number: int) -> list[Trial]:
    materials = gather(study) if study.is_draft else None
    if materials and not (materials.items and materials.conditions):
        raise TerselyError("A preview needs sentences and conditions.")
    if not 1 <= number <= (materials or study).list_count:
        raise Http404
    rated, fillers = _drafted(materials, number) if materials else _frozen(study, number)
    study.minutes, study.trial_count = (materials or study).minutes, len(rated) + len(fillers)
    practice = len(study.protocol.practice)
    return order_trials(rated, fillers[:practice], fillers[practice:], study.seed + number)


@study_page
def preview(request: SignedInRequest, study: Study) -> HttpResponseBase:
    number, step = read_number(request.GET, "list") or 1, request.GET.get("step", "welcome")
    trials = _trials(study, number)

    def link(step: str) -> str:
        return f"{request.path}?list={number}&step={step}"

    context = _context(study, number, link) | {"csrf_token": get_token(request)}
    with translation.override(study.protocol.language):
        if step in ("reveal", "score", "trial"):
            return _trial(request, study, trials, step, link, context)
        return _other_page(request, study, step, link, context)


def _other_page(
    request: SignedInRequest, study: Study, step: str, link: Link, context: dict[str, Any]
) -> HttpResponseBase:
    if request.method == "POST":
        form = JoinForm(study.protocol, request.POST)
        is_screened = step == "instructions" and form.is_valid() and study.protocol.screens_out(form.answers)
        return redirect(link("screened_out" if is_screened and may_turn_away(study) else step))
    if step == "instructions":
        return show(request, study, "instructions", **context)
    if step in ("complete", "declined", "screened_out"):
        is_end = step == "complete"
        return show_exit(
            request, study, step, debriefs=is_end, asks_comment=is_end and study.protocol.final_comment, **context
        )
    return show(request, study, "welcome", form=JoinForm(study.protocol, asks_id=study.id_required), **context)


def _context(study: Study, number: int, link: Link) -> dict[str, Any]:
    steps = {"join": "instructions", "begin": "trial", "comment": "complete"}
    urls = {name: link(steps.get(name, name)) for name in (*steps, "reveal", "score", "declined")}
    links = {"Start again": link("welcome"), "Skip to the end": link("complete"), "Leave": study.get_absolute_url()}
    return {"urls": urls, "preview": {"number": number, "links": links}}


def _trial(
    request: SignedInRequest, study: Study, trials: list[Trial], step: str, link: Link, context: dict[str, Any]
) -> HttpResponseBase:
    position, posted = min(read_number(request.POST, "ticket") or 1, len(trials)), request.POST
    stays, error = "amend" in posted, "" if step == "trial" else _refusal(study, trials[position - 1], step, posted)
    if error and not stays:
        if wants_json(request):
            return JsonResponse({"error": error}, status=400)
        stays, context["error"] = True, error
    is_revealed = step == ("score" if stays else "reveal")
    position += step == "score" and not stays
    if position > len(trials):
        return JsonResponse({"next": link("complete")}) if wants_json(request) else redirect(link("complete"))
    trial, entered = trials[position - 1], posted if stays else QueryDict()
    screen = Step(study, str(position), position - 1, len(trials), trial, is_revealed, entered)
    if wants_json(request):
        return screen.as_json(context)
    return show(request, study, "trial", **screen.context(), **context)


def _refusal(study: Study, trial: Trial, step: str, posted: QueryDict) -> str:
    criteria = study.protocol.first_criteria if step == "reveal" else study.protocol.last_criteria
    try:
        check_answers(study, trial, read_answers(study, trial, criteria, posted), criteria)
    except InvalidAnswerError as error:
        return str(error)
    return ""
