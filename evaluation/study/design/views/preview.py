"""Any list as a volunteer would see it. The place in the list lives in the address, so nothing is stored."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpResponseBase, JsonResponse
from django.shortcuts import redirect

from compressor.errors import TerselyError
from evaluation.projects.access import SignedInRequest
from evaluation.projects.responses import wants_json

from ...access import study_page
from ...models import Stimulus, Study
from ...square import order_trials
from ...volunteers.forms import JoinForm, read_number
from ...volunteers.screens import TrialState, show, show_exit, trial_state
from ..stimuli import Materials, gather

Link = Callable[[str], str]
MISSING = "(This output is missing.)"


def _trials(materials: Materials, number: int) -> list[Stimulus]:
    if not materials.items or not materials.conditions:
        raise TerselyError("A preview needs sentences and conditions.")
    if not 1 <= number <= materials.list_count:
        raise Http404
    cells = [
        materials.cells.get((item.pk, condition.pk)) or Stimulus(original=item.text, compression=MISSING)
        for item, condition in materials.lists[number - 1]
    ]
    cells += materials.fillers
    indices = ([index for index, cell in enumerate(cells) if cell.kind == kind] for kind in Stimulus.Kind)
    rated, practice, checks = indices
    return [cells[index] for index in order_trials(rated, practice, checks, materials.study.seed + number)]


def _state(study: Study, trials: list[Stimulus], position: int, is_revealed: bool) -> TrialState:
    cell = trials[position - 1]
    texts = cell.language, cell.original, cell.compression
    return trial_state(study.protocol, str(position), position - 1, len(trials), texts, is_revealed)


@study_page
def preview(request: SignedInRequest, study: Study) -> HttpResponseBase:
    number, step = read_number(request.GET, "list") or 1, request.GET.get("step", "welcome")
    materials = gather(study)
    trials = _trials(materials, number)
    study.minutes, study.trial_count = materials.minutes, len(trials)

    def link(step: str) -> str:
        return f"{request.path}?list={number}&step={step}"

    if step in ("reveal", "score", "trial"):
        return _trial(request, study, trials, step, link, _context(study, number, link))
    if request.method == "POST":
        form = JoinForm(study.protocol, request.POST)
        is_screened = step == "instructions" and form.is_valid() and study.protocol.screens_out(form.answers)
        return redirect(link("screened_out" if is_screened else step))
    context = _context(study, number, link)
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
    request: SignedInRequest, study: Study, trials: list[Stimulus], step: str, link: Link, context: dict[str, Any]
) -> HttpResponseBase:
    position = (read_number(request.POST, "ticket") or 1) + (step == "score")
    if position > len(trials):
        return JsonResponse({"next": link("complete")}) if wants_json(request) else redirect(link("complete"))
    trial = _state(study, trials, position, is_revealed=step == "reveal")
    if wants_json(request):
        return JsonResponse({"trial": trial, "notice": ""})
    return show(request, study, "trial", trial=trial, **context)
