"""Each view imports the statistics as it runs, so that the site starts without SciPy and matplotlib."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from compressor.errors import TerselyError
from evaluation.projects import audit
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.stats.settings import RATER_GROUPS

from ..access import find_study
from ..models import Study
from .forms import SelectionForm
from .plotting import plot_response


@requires(Role.RESEARCHER)
@require_safe
def results(request: SignedInRequest, project: Project, study_id: int) -> HttpResponse:
    from .context import results_context

    study = find_study(project, study_id)
    form = SelectionForm(study, request.GET)
    context = results_context(request, study, form.settings())
    return render(request, "study/results/results.html", {"study": study, "form": form, **context})


@requires(Role.RESEARCHER)
@require_POST
def refit(request: SignedInRequest, project: Project, study_id: int) -> HttpResponse:
    from .data import data_stamp
    from .fits import ensure_fit

    study = find_study(project, study_id)
    ensure_fit(study, SelectionForm(study, request.GET).settings(), data_stamp(study), request.user, retry=True)
    return _back_to_results(request, study)


def _back_to_results(request: SignedInRequest, study: Study) -> HttpResponse:
    return redirect(reverse("study:results", args=[study.project.slug, study.pk], query=request.GET))


@requires(Role.RESEARCHER)
@require_safe
def sentence(request: SignedInRequest, project: Project, study_id: int, item_id: int) -> HttpResponse:
    from .sentence import sentence_context

    study = find_study(project, study_id)
    item = get_object_or_404(study.items, pk=item_id)
    settings = SelectionForm(study, request.GET).settings()
    context = {"settings": settings, "group": RATER_GROUPS[settings.raters], **sentence_context(item, settings)}
    return render(request, "study/results/sentence.html", {"study": study, "item": item, **context})


@requires(Role.RESEARCHER)
@require_safe
def plot(request: SignedInRequest, project: Project, study_id: int, name: str, format: str) -> HttpResponse:
    from evaluation.stats.analysis import NoRatings, describe, select
    from evaluation.stats.plots import study_plots
    from evaluation.stats.wording import scoped

    from .data import data_stamp, load_ratings

    study = find_study(project, study_id)
    ratings, settings = load_ratings(study, data_stamp(study)), SelectionForm(study, request.GET).settings()
    try:
        description = describe(ratings, settings)
    except NoRatings:
        raise Http404 from None
    plots = study_plots(description, select(ratings, settings))
    if name not in plots:
        raise Http404
    return plot_response(request, plots[name], format, scoped(f"{study} {name}", description))


@requires(Role.RESEARCHER)
@require_safe
def paper(request: SignedInRequest, project: Project, study_id: int) -> HttpResponse:
    from evaluation.stats.analysis import NoRatings
    from evaluation.stats.paper import paper_archive

    from .data import data_stamp, load_ratings
    from .fits import current_analyses
    from .procedure import procedure

    study = find_study(project, study_id)
    settings, stamp = replace(SelectionForm(study, request.GET).settings(), criterion=""), data_stamp(study)
    try:
        ratings, analyses = load_ratings(study, stamp), current_analyses(study, settings, stamp)
    except NoRatings:
        return _back_to_results(request, study)
    if analyses is None:
        messages.warning(request, "The model is being fitted to the latest ratings. Download when it is done.")
        return _back_to_results(request, study)
    response = HttpResponse(paper_archive(ratings, analyses, procedure(study)), content_type="application/zip")
    response["Content-Disposition"] = content_disposition_header(True, f"{slugify(f'{study} results')}.zip") or ""
    audit.record(project, request.user, "exported", f"The results and ratings of “{study}”")
    return response


@requires(Role.RESEARCHER)
@require_safe
def planner(request: SignedInRequest, project: Project) -> HttpResponse:
    from .planning import PlannerForm, plan_context

    form = PlannerForm(project, request.GET)
    context: dict[str, Any] = {}
    if form.is_valid():
        try:
            context = plan_context(form.cleaned_data, request.user)
        except TerselyError as error:
            context = {"problem": str(error)}
    return render(request, "study/results/planner.html", {"form": form, **context})


def __getattr__(name: str) -> int:
    """The released path of a name in `fits`, which is slow to import."""
    if name != "QUICK_FIT_SCORES":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .fits import QUICK_FIT_SCORES

    return QUICK_FIT_SCORES
