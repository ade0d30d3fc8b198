from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from evaluation.corpora.access import find_corpus
from evaluation.corpora.models import Corpus
from evaluation.corpora.transfer.downloads import table_download
from evaluation.projects import audit
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.study.results.plotting import plot_response

from . import tables
from .jobs import start_scoring
from .selection import SelectionForm


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def leaderboard(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    form = SelectionForm(corpus, request.GET)
    has_gold = form.selection.golds().exists()
    if request.method == "POST":
        if has_gold:
            start_scoring(form.selection, request.user)
        return redirect(request.get_full_path())
    scoring = corpus.scorings.select_related("job").filter(choice=form.selection.digest).first()
    context = {"corpus": corpus, "form": form, "has_gold": has_gold, "scoring": scoring, "job": scoring and scoring.job}
    if has_gold and scoring and scoring.result:
        context |= _tables(scoring.result, _measure(request, scoring.result))
        context["is_stale"] = scoring.state != form.selection.state()
    return render(request, "study/leaderboard/page.html", context)


@requires(Role.RESEARCHER)
@require_safe
def plot(request: SignedInRequest, project: Project, corpus_id: int, format: str) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    result = _stored_result(request, corpus)
    return plot_response(
        request, tables.rate_plot(result, _measure(request, result)), format, f"{corpus.name} leaderboard"
    )


@requires(Role.RESEARCHER)
@require_safe
def download(request: SignedInRequest, project: Project, corpus_id: int, format: str) -> HttpResponseBase:
    corpus = find_corpus(project, corpus_id)
    rows = tables.export_rows(_stored_result(request, corpus))
    response = table_download(format, f"{corpus.name} leaderboard", list(rows[0]), rows)
    audit.record(project, request.user, "exported", f"the leaderboard of “{corpus.name}”")
    return response


def _stored_result(request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
    scoring = corpus.scorings.filter(choice=SelectionForm(corpus, request.GET).selection.digest).first()
    if not (scoring and scoring.result):
        raise Http404
    return scoring.result


def _measure(request: HttpRequest, result: dict[str, Any]) -> str:
    measure = request.GET.get("measure", "")
    return measure if measure in tables.quality_measures(result) else "token_f1"


def _tables(result: dict[str, Any], measure: str) -> dict[str, Any]:
    return {
        "result": result,
        "measure": measure,
        "measure_label": tables.quality_measures(result)[measure],
        "rankable": tables.quality_measures(result),
        "columns": tables.columns(result, measure),
        "standings": tables.standings(result, measure),
        "tests": tables.paired_tests(result, measure),
        "plot": tables.rate_plot(result, measure),
    }
