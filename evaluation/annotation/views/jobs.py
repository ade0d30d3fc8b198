"""A researcher starts an annotation job, watches it and changes its settings."""

from contextlib import suppress

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from compressor.errors import TerselyError
from evaluation.annotation.access import find_annotation, number_in_query
from evaluation.annotation.agreement import measure_agreement
from evaluation.annotation.comparison import Answer
from evaluation.annotation.dashboard import annotators_needed, job_progress, standings
from evaluation.annotation.dealing import deal
from evaluation.annotation.forms import AddForm, GuidelinesForm, InviteForm, SettingsForm, StartForm
from evaluation.annotation.guidelines import revise_guidelines
from evaluation.annotation.models import AnnotationJob
from evaluation.annotation.syntax import start_parsing
from evaluation.annotation.team import AlreadyStartedError, add_annotator, start_annotation
from evaluation.corpora.access import find_corpus
from evaluation.corpora.models import Gold
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import paginate, search_text
from evaluation.projects.search import containing


@requires(Role.RESEARCHER)
@require_safe
def listing(request: SignedInRequest, project: Project) -> HttpResponse:
    corpora = project.corpora.visible().filter(containing(search_text(request), "name")).select_related("annotation")
    people = Count("annotation__annotators", filter=Q(annotation__annotators__active=True))
    page = paginate(request, corpora.annotate(people=people).order_by("-created"))
    rows = [(corpus, job_progress(corpus.annotation) if hasattr(corpus, "annotation") else None) for corpus in page]
    return render(request, "annotation/list.html", {"page": page, "rows": rows})


@requires(Role.RESEARCHER)
def create(request: SignedInRequest, project: Project) -> HttpResponse:
    if (corpus_id := number_in_query(request, "corpus")) is None:
        return redirect("annotation:list", project.slug)
    corpus = find_corpus(project, corpus_id)
    if annotation := AnnotationJob.objects.filter(corpus=corpus).first():
        return redirect(annotation)
    form = StartForm(corpus, request.POST or None)
    if form.is_valid():
        try:
            return redirect(start_annotation(corpus, by=request.user, **form.cleaned_data))
        except TerselyError as error:
            form.add_error(None, str(error))
    return render(request, "annotation/create.html", {"corpus": corpus, "form": form})


@requires(Role.RESEARCHER)
@require_POST
def myself(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    with suppress(AlreadyStartedError):
        start_annotation(find_corpus(project, corpus_id), [request.user], by=request.user)
    add_annotator(find_annotation(project, corpus_id), request.user)
    return redirect("annotation:workbench", project.slug, corpus_id)


@requires(Role.RESEARCHER)
@require_safe
def dashboard(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    if not AnnotationJob.objects.filter(corpus=corpus).exists():
        return redirect(f"{reverse('annotation:create', args=[project.slug])}?corpus={corpus_id}")
    annotation = find_annotation(project, corpus_id)
    annotators = list(annotation.annotators.select_related("source").order_by("-active", "source__name"))
    context = {
        "annotation": annotation,
        "corpus": corpus,
        "standings": standings(annotators),
        **job_progress(annotation)._asdict(),
        "agreement": measure_agreement(annotator.source_id for annotator in annotators).overall,
        "needed": annotators_needed(annotation),
        "add_form": AddForm(annotation),
        "invite_form": InviteForm(),
    }
    return render(request, "annotation/dashboard.html", context)


@requires(Role.RESEARCHER)
def job_settings(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    initial = {
        "per_sentence": annotation.per_sentence,
        "overlap": round(annotation.overlap * 100),
        "suggestion": annotation.suggestion,
    }
    form = SettingsForm(annotation.corpus, request.POST or None, initial | {"meaning_hints": annotation.meaning_hints})
    if not form.is_valid():
        return render(
            request, "annotation/settings.html", {"annotation": annotation, "corpus": annotation.corpus, "form": form}
        )
    with transaction.atomic():
        AnnotationJob.objects.filter(pk=annotation.pk).update(**form.cleaned_data)
        if form.cleaned_data.get("meaning_hints"):
            start_parsing(annotation.corpus)
    deal(annotation)
    messages.success(request, "The settings are saved. Documents that somebody has started stay with them.")
    return redirect(annotation)


@requires(Role.RESEARCHER)
def edit_guidelines(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    current = annotation.current_guidelines
    form = GuidelinesForm(request.POST or None, initial={"text": current.text, "base": current.version})
    shown = form.cleaned_data["text"] if form.is_valid() else current.text
    if form.is_valid() and "preview" not in request.POST:
        try:
            revise_guidelines(annotation, shown, request.user, form.cleaned_data["base"])
        except TerselyError as error:
            form = GuidelinesForm(form.cleaned_data | {"base": current.version})
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Annotators now see version {annotation.guidelines_version}.")
            return redirect("annotation:guidelines", project.slug, corpus_id)
    versions = annotation.guidelines.select_related("author").order_by("-version")
    context = {
        "annotation": annotation,
        "corpus": annotation.corpus,
        "form": form,
        "shown": shown,
        "versions": versions,
    }
    return render(request, "annotation/guidelines.html", context)


@requires(Role.RESEARCHER)
@require_safe
def notes(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotation = find_annotation(project, corpus_id)
    golds = Gold.objects.filter(source__annotator__job=annotation, sentence__replaced=False, sentence__excluded=False)
    golds = golds.filter(Q(flagged=True) | ~Q(comment="") | Q(status=Gold.Status.SKIPPED))
    if text := search_text(request):
        golds = golds.filter(containing(text, "sentence__text", "comment"))
    page = paginate(request, golds.select_related("source", "sentence__corpus").order_by("-flagged", "-updated"))
    answers = [Answer(gold, gold.sentence) for gold in page]
    context = {"annotation": annotation, "corpus": annotation.corpus, "page": page, "answers": answers}
    return render(request, "annotation/notes.html", context)
