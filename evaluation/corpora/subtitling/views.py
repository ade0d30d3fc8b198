from pathlib import PurePath

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from evaluation.corpora.display import rule_in_words
from evaluation.corpora.transfer.downloads import download
from evaluation.projects import audit
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import ask_before_deleting, paginate

from .forms import SubtitleForm
from .jobs import start_shortening

ELLIPSIS = "Words that a viewer can supply were left out."


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def subtitles(request: SignedInRequest, project: Project) -> HttpResponse:
    form = SubtitleForm(project, *([request.POST, request.FILES] if request.method == "POST" else []))
    if form.is_valid():
        return redirect(start_shortening(project, request.user, **form.fields_to_store()))
    counts = [f"report__{key}" for key in ("cues", "over_before", "over_after")]
    files = project.subtitle_files.order_by("-pk").values("pk", "name", "created", *counts)
    return render(request, "corpora/subtitles.html", {"form": form, "page": paginate(request, files, 20)})


@requires(Role.RESEARCHER)
@require_safe
def subtitle_file(request: SignedInRequest, project: Project, subtitlefile_id: int) -> HttpResponse:
    file = get_object_or_404(project.subtitle_files.defer("original", "shortened"), pk=subtitlefile_id)
    if file.report is None:
        return redirect(file.job) if file.job else redirect("corpora:subtitles", project.slug)
    only = {"over": "still_over", "check": "check"}.get(request.GET.get("only", ""))
    rows = [row for row in file.report["over"] if not only or row.get(only)]
    page = paginate(request, rows, 100)
    for row in page:
        row["notes"] = list(map(_note, row["relaxed"]))
    context = {"file": file, "report": file.report, "only": only, "page": page}
    return render(request, "corpora/subtitle_file.html", context)


def _note(relaxed: str) -> str:
    return ELLIPSIS if relaxed == "ellipsis" else f"To fit, it breaks a rule: {rule_in_words(relaxed)}"


@requires(Role.RESEARCHER)
@require_safe
def download_subtitles(request: SignedInRequest, project: Project, subtitlefile_id: int) -> HttpResponseBase:
    file = get_object_or_404(project.subtitle_files.filter(report__isnull=False), pk=subtitlefile_id)
    assert file.report
    return download([file.shortened.encode()], f"{PurePath(file.name).stem}.short.{file.report['format']}")


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def delete_subtitles(request: SignedInRequest, project: Project, subtitlefile_id: int) -> HttpResponse:
    file = get_object_or_404(project.subtitle_files.only("name", "project"), pk=subtitlefile_id)
    what = f"the subtitles “{file}”"
    if request.method != "POST":
        return ask_before_deleting(request, what, {"files, the original and the shorter": 2}, file.get_absolute_url())
    with transaction.atomic():
        audit.record(project, request.user, "deleted", f"The subtitles “{file}”")
        file.delete()
    messages.success(request, f"Deleted {what}.")
    return redirect(reverse("corpora:subtitles", args=[project.slug]))
