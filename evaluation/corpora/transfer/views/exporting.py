from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from compressor.errors import TerselyError
from evaluation.corpora.access import find_corpus
from evaluation.corpora.transfer.downloads import download
from evaluation.corpora.transfer.exporting import corpus_chunks, export_name
from evaluation.corpora.transfer.forms import ExportForm, SplitForm
from evaluation.corpora.transfer.splits import draw_split, split_sizes
from evaluation.projects import audit
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role


@requires(Role.RESEARCHER)
def export(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponseBase:
    corpus = find_corpus(project, corpus_id)
    form = ExportForm(corpus, request.POST or None)
    if form.is_valid():
        name = export_name(corpus, form.cleaned_data["format"], form.cleaned_data["split"])
        try:
            response = download(corpus_chunks(corpus, **form.cleaned_data), name)
        except TerselyError as error:
            form.add_error(None, str(error))
        else:
            audit.record(project, request.user, "exported", f"corpus {corpus.name} as {name}")
            return response
    return render(request, "corpora/transfer/export.html", {"corpus": corpus, "form": form})


@requires(Role.RESEARCHER)
def splits(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    form = SplitForm(request.POST or None, initial=corpus.split_settings)
    sizes = split_sizes(corpus)
    has_split = any(split for split, _, _ in sizes)
    if form.is_valid():
        try:
            if has_split and not request.POST.get("replace"):
                raise TerselyError("This corpus has a split. Tick the box to replace it.")
            draw_split(corpus, **form.cleaned_data)
        except TerselyError as error:
            form.add_error(None, str(error))
        else:
            detail = "corpus {name}: dev {dev}%, test {test}%, seed {seed}".format(name=corpus, **form.cleaned_data)
            audit.record(project, request.user, "split", detail)
            messages.success(request, "The split is drawn.")
            return redirect("corpora:splits", project.slug, corpus.pk)
    total = sum(sentences for _, _, sentences in sizes)
    rows = [(*size, size[2] / total) for size in sizes]
    context = {"corpus": corpus, "form": form, "rows": rows, "has_split": has_split}
    return render(request, "corpora/transfer/splits.html", context)
