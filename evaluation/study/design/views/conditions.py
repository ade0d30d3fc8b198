from collections.abc import Callable, Iterator

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from compressor.errors import TerselyError
from evaluation.corpora.transfer.downloads import table_download
from evaluation.projects import audit
from evaluation.projects.access import SignedInRequest
from evaluation.projects.pages import ask_first

from ...access import read_ids, study_page, to_page
from ...models import Condition, Study
from .. import drafts, outputs
from ..forms.materials import AddConditionsForm, MatchForm, NameForm, OutsideForm
from ..options import name_conditions
from ..stimuli import gather
from .overview import condition_rows


@study_page
def conditions(request: SignedInRequest, study: Study) -> HttpResponseBase:
    if not study.is_draft and request.method != "POST":
        return to_page(study, "design")
    materials, action = gather(study), request.POST.get("action")
    own = [condition for condition in materials.conditions if outputs.own_system(materials, condition)]
    add = AddConditionsForm(study, request.POST if action == "add" else None)
    match = MatchForm(study, own, request.POST if action == "match" else None)
    outside = OutsideForm(request.POST, request.FILES) if action == "outside" else OutsideForm()
    actions: dict[Form, Callable[..., None]] = {add: _add, match: _match, outside: _take_outputs}
    for form, act in actions.items():
        if form.is_valid():
            try:
                act(request, study, form)
            except TerselyError as error:
                form.add_error(None, str(error))
            else:
                outputs.start_systems(study, request.user)
                return redirect(study)
    context = {"conditions": condition_rows(materials), "add": add, "match": match if own else None, "outside": outside}
    return render(request, "study/conditions.html", {"study": study, **context})


@transaction.atomic
def _add(request: SignedInRequest, study: Study, form: AddConditionsForm) -> None:
    if not form.chosen:
        raise TerselyError("Tick the conditions to add.")
    for spec in name_conditions(form.chosen, study.conditions.values_list("name", flat=True)):
        drafts.add_condition(study, spec)


def _match(request: SignedInRequest, study: Study, form: MatchForm) -> None:
    outputs.match_lengths(study, form.cleaned_data["systems"], form.cleaned_data["target"])


def _take_outputs(request: SignedInRequest, study: Study, form: OutsideForm) -> None:
    file, name = form.cleaned_data["file"], form.cleaned_data["name"]
    items, found = outputs.read_file(study, file, file.name)
    cells = outputs.outside_cells(items, found.rows, file.name)
    outputs.hold_outside(study, name, cells)
    rewrites = sum(cell.kept is None for cell in cells)
    messages.success(
        request,
        f"Outputs taken for “{name}”, joined by {found.join}: {len(cells):,}. "
        f"Rewrites among them: {rewrites:,}. Rows for other sentences: {len(found.unknown):,}.",
    )


@study_page
def change(request: SignedInRequest, study: Study, condition_id: int) -> HttpResponseBase:
    condition, form = study.conditions.filter(pk=condition_id).first(), NameForm(request.POST)
    if condition is None:
        messages.warning(request, "That condition is no longer in the study.")
    elif request.method != "POST":
        question, back = f"Remove “{condition}” from {study}?", to_page(study, "conditions")["Location"]
        return ask_first(request, question, list(_losses(condition)), "Remove the condition", back)
    elif "remove" in request.POST or "name" not in request.POST:
        drafts.remove_condition(condition)
        outputs.start_systems(study, request.user)
    elif form.is_valid():
        drafts.rename_condition(condition, form.cleaned_data["name"])
    else:
        raise TerselyError("A condition needs a name of 1 to 100 characters.")
    return to_page(study, "conditions")


def _losses(condition: Condition) -> Iterator[str]:
    if condition.holds_its_outputs:
        yield f"Its outputs leave the draft, and must be run or uploaded again: {condition.stimuli.count():,}."
    else:
        yield "The corpus keeps its compressions, so you can add it again."
    for follower in condition.study.conditions.filter(lengths_from=condition):
        yield f"“{follower}” took its lengths from it, and will run again at its own."


@study_page
@require_POST
def run(request: SignedInRequest, study: Study) -> HttpResponseBase:
    outputs.start_systems(study, request.user)
    return redirect(study)


@study_page
def sentence_file(request: SignedInRequest, study: Study) -> HttpResponseBase:
    target = study.conditions.filter(pk__in=read_ids(request.GET.getlist("lengths"))).first()
    rows = outputs.sentence_rows(gather(study), target)
    response = table_download(request.GET.get("format", "csv"), f"{study} sentences", outputs.SENTENCE_COLUMNS, rows)
    with transaction.atomic():
        audit.record(study.project, request.user, "exported", f"The sentences of the study “{study}”")
    return response
