"""Upload, preview, import: for a corpus, and for an outside system's outputs."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from compressor.errors import TerselyError
from compressor.formats.sources import megabytes
from compressor.limits import MAX_SENTENCE_TOKENS
from evaluation.corpora.access import find_corpus, find_run
from evaluation.corpora.models import Corpus, Run, Upload
from evaluation.corpora.transfer.corpus_import import earlier_import, start_import
from evaluation.corpora.transfer.downloads import table_download
from evaluation.corpora.transfer.forms import ImportForm, OutputForm, OutputUploadForm, UploadForm
from evaluation.corpora.transfer.notes import NOTE_COLUMNS, count_notes, note_rows
from evaluation.corpora.transfer.output_import import earlier_run, start_output_import
from evaluation.corpora.transfer.preparing import SPLIT_FROM_FILE, split_in_name
from evaluation.corpora.transfer.preview import CHECKED_ROWS, all_notes, preview_corpus, preview_outputs
from evaluation.corpora.transfer.uploads import LIMITS, discard_upload, store_upload
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import paginate


@requires(Role.RESEARCHER)
def upload_corpus(request: SignedInRequest, project: Project) -> HttpResponse:
    return _upload(request, project, UploadForm, None, "corpora/transfer/upload.html")


@requires(Role.RESEARCHER)
def upload_outputs(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    return _upload(request, project, OutputUploadForm, corpus, "corpora/transfer/upload_outputs.html")


def _upload(
    request: SignedInRequest, project: Project, form_class: type[UploadForm], corpus: Corpus | None, template: str
) -> HttpResponse:
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if form.is_valid():
        try:
            upload = store_upload(project, form.cleaned_data["file"], form.cleaned_data.get("targets", ()), corpus)
            return redirect("corpora:preview", project.slug, upload.pk)
        except TerselyError as error:
            form.add_error(None, str(error))
    limits = {"size": megabytes(LIMITS.file_bytes), "unpacked": megabytes(LIMITS.unpacked_bytes), "rows": LIMITS.rows}
    waiting = project.uploads.filter(corpus=corpus).select_related("job").order_by("-pk")[:10]
    context = {"form": form, "corpus": corpus, "limits": limits, "max_tokens": MAX_SENTENCE_TOKENS, "waiting": waiting}
    return render(request, template, context)


@requires(Role.RESEARCHER)
def preview(request: SignedInRequest, project: Project, upload_id: int) -> HttpResponseBase:
    upload = project.uploads.filter(pk=upload_id).select_related("job").first()
    if upload is None:
        return render(request, "corpora/transfer/gone.html", status=404)
    if upload.job and upload.job.is_active:
        return redirect(upload.job)
    if upload.corpus_id:
        return _preview_outputs(request, upload, find_corpus(project, upload.corpus_id))
    return _preview_corpus(request, upload)


def _preview_corpus(request: SignedInRequest, upload: Upload) -> HttpResponseBase:
    defaults = {"name": _stem(upload), "split": SPLIT_FROM_FILE, "non_deletions": "keep"}
    form = ImportForm(request.POST or defaults)
    is_valid, settings, action = form.is_valid(), form.settings(), request.POST.get("action")
    if action == "list":
        return table_download("csv", f"{_stem(upload)} problems", NOTE_COLUMNS, note_rows(all_notes(upload, settings)))
    found = preview_corpus(upload, settings)
    if action == "import" and is_valid and not found.error:
        try:
            if found.unreadable and not settings.skip_bad_rows:
                raise TerselyError("Some rows cannot be read. Mend the file, or choose to skip them.")
            return redirect(start_import(upload, settings, request.user))
        except TerselyError as error:
            form.add_error(None, str(error))
    form.show_guesses(found.pretokenized, found.language)
    earlier = earlier_import(upload.project, upload.fingerprint)
    return _render_preview(request, "preview", upload, form, found, earlier=earlier, checked_rows=CHECKED_ROWS)


def _preview_outputs(request: SignedInRequest, upload: Upload, corpus: Corpus) -> HttpResponse:
    split = split_in_name(upload.name)
    defaults = {"name": _stem(upload), "split": split if corpus.documents.filter(split=split).exists() else ""}
    form = OutputForm(request.POST or defaults)
    is_valid, settings = form.is_valid(), form.settings()
    found = preview_outputs(upload, corpus, settings)
    if request.POST.get("action") == "import" and is_valid and not found.error:
        try:
            return redirect(start_output_import(upload, corpus, settings, request.user))
        except TerselyError as error:
            form.add_error(None, str(error))
    earlier = earlier_run(corpus, upload.fingerprint)
    return _render_preview(request, "preview_outputs", upload, form, found, earlier=earlier, corpus=corpus)


def _render_preview(
    request: SignedInRequest, page: str, upload: Upload, form: ImportForm | OutputForm, found: Any, **context: Any
) -> HttpResponse:
    context |= {"upload": upload, "form": form, "preview": found, "guess_fields": form.offer(found.guesses)}
    return render(request, f"corpora/transfer/{page}.html", context)


def _stem(upload: Upload) -> str:
    return PurePath(upload.name.removesuffix(".gz").removesuffix(".xz")).stem[:100]


@requires(Role.RESEARCHER)
@require_POST
def discard(request: SignedInRequest, project: Project, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(project.uploads, pk=upload_id)
    if job := discard_upload(upload):
        return redirect(job)
    if upload.corpus_id:
        return redirect("corpora:import_outputs", project.slug, upload.corpus_id)
    return redirect("corpora:import", project.slug)


@requires(Role.RESEARCHER)
def corpus_notes(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponseBase:
    return _notes(request, find_corpus(project, corpus_id), None)


@requires(Role.RESEARCHER)
def run_notes(request: SignedInRequest, project: Project, corpus_id: int, run_id: int) -> HttpResponseBase:
    run = find_run(project, corpus_id, run_id)
    return _notes(request, run.corpus, run)


def _notes(request: SignedInRequest, corpus: Corpus, run: Run | None) -> HttpResponseBase:
    notes = corpus.import_notes.filter(run=run).order_by("pk")
    if format := request.GET.get("format"):
        return table_download(format, f"{(run or corpus).name} problems", NOTE_COLUMNS, note_rows(notes.iterator()))
    context = {"corpus": corpus, "run": run, "counts": count_notes(notes), "page": paginate(request, notes)}
    return render(request, "corpora/transfer/notes.html", context)
