import json
from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from compressor.errors import TerselyError
from evaluation.corpora.access import find_corpus, find_run
from evaluation.corpora.browse.statistics import in_use, summarise
from evaluation.corpora.display import rule_in_words
from evaluation.corpora.models import Run
from evaluation.corpora.systems import system_choices
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import paginate, search_text
from evaluation.projects.search import containing

from .conduct import conduct_of, usage_of
from .forms import RunForm
from .jobs import describe_requests, make_order, start_filling_in, start_run
from .orders import Order


@requires(Role.RESEARCHER)
@require_safe
def run_list(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    page = paginate(request, corpus.runs.visible().filter(containing(search_text(request), "name")).order_by("pk"), 20)
    summaries = [summarise(run) | {"gaps": _gaps(run), "conduct": conduct_of(run)} for run in page]
    can_run = bool(system_choices(project, corpus.language))
    context = {"corpus": corpus, "page": page, "summaries": summaries, "can_run": can_run}
    return render(request, "corpora/runs.html", context)


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def new_run(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    form = RunForm(corpus, request.POST if request.method == "POST" else None)
    requests = ""
    if form.is_valid():
        try:
            requests = describe_requests(corpus, make_order(corpus, form.recipe(), **form.scope()))
            # Nothing is sent until the person has seen how much, and where to.
            if requests in ("", request.POST.get("agreed")):
                return redirect(start_run(corpus, form.recipe(), user=request.user, **form.scope()))
        except TerselyError as error:
            form.add_error(None, str(error))
    return render(request, "corpora/new_run.html", {"corpus": corpus, "form": form, "requests": requests})


@requires(Role.RESEARCHER)
@require_safe
def run_detail(request: SignedInRequest, project: Project, corpus_id: int, run_id: int) -> HttpResponse:
    run = find_run(project, corpus_id, run_id)
    relaxed = in_use(run.outputs.exclude(relaxed=[])).values_list("relaxed", flat=True)
    counts = Counter(rule for rules in relaxed for rule in set(rules))
    context = {
        "corpus": run.corpus,
        "run": run,
        "summary": summarise(run),
        "gaps": _gaps(run),
        "conduct": conduct_of(run),
        "usage": usage_of(run),
        "relaxed": [(rule, rule_in_words(rule), count) for rule, count in counts.most_common()],
        "settings": [(name, _readable(value)) for name, value in run.settings.items() if value not in ("", None)],
        "has_notes": run.import_notes.exists(),
    }
    return render(request, "corpora/run.html", context)


@requires(Role.RESEARCHER)
@require_POST
def fill_in(request: SignedInRequest, project: Project, corpus_id: int, run_id: int) -> HttpResponse:
    run = find_run(project, corpus_id, run_id)
    try:
        return redirect(start_filling_in(run, request.user))
    except TerselyError as error:
        messages.error(request, str(error))
        return redirect(run)


def _gaps(run: Run) -> int:
    return Order.of(run).missing(run).count() if run.order else 0


def _readable(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{name} = {json.dumps(each)}" for name, each in value.items()) or "none"
    if isinstance(value, list) and any(isinstance(each, list) for each in value):
        return "\n".join(" → ".join(map(str, pair)) for pair in value)
    return (", ".join(map(str, value)) or "none") if isinstance(value, list) else str(value)
