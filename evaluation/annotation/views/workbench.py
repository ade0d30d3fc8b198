"""The workbench's page, and the JSON routes that its scripts call."""

import json
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from compressor.errors import TerselyError
from evaluation.annotation import worklist
from evaluation.annotation.access import find_own_part, number_in_query
from evaluation.annotation.answers import ConflictError, Save, save_answer
from evaluation.annotation.forms import MAX_COMMENT_CHARS, SaveForm, first_error
from evaluation.annotation.models import Annotator, Revision
from evaluation.annotation.payloads import answer_payload, gold_payload, work_payloads
from evaluation.corpora.models import Gold, Sentence
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.responses import problem
from evaluation.projects.templatetags.ui import markdown

# Pages are small so that the first sentence shows quickly. The browser then fetches several ahead.
PAGE = 15
CONTEXT_AT_FIRST = 6


@requires(Role.ANNOTATOR)
@require_safe
@never_cache
def workbench(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    annotator = find_own_part(request, project, corpus_id)
    annotation = annotator.job
    sentence_id = number_in_query(request, "sentence")
    asked = worklist.still_theirs(annotator, sentence_id) if sentence_id else None
    anchor = asked or worklist.next_open(annotator) or worklist.last_sentence(annotator)
    context: dict[str, Any] = {"annotation": annotation, "corpus": annotation.corpus}
    if anchor is None:
        return render(request, "annotation/waiting.html", context)
    get_token(request)  # sets the cookie that saves need
    last = Gold.objects.filter(source=annotator.source_id, sentence=annotator.last_sentence_id).first()
    start = _window(annotator, anchor, earlier=CONTEXT_AT_FIRST, later=CONTEXT_AT_FIRST) | {
        "anchor": anchor.pk,
        "resuming": asked is None,
        "calibration": annotation.is_calibration(anchor.document.position, anchor.position),
        "english": annotation.corpus.is_english,
        # A new site on the same address numbers its rows from 1 again, and must not be sent an old site's edits.
        "storage": f"{annotator.pk}-{annotator.created.timestamp()}",
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "guidelines_seen": last.guidelines_version if last else None,
    }
    context |= {"start": start, "guidelines": annotation.current_guidelines, "max_comment": MAX_COMMENT_CHARS}
    return render(request, "annotation/workbench.html", context)


def _window(annotator: Annotator, anchor: Sentence, earlier: int, later: int, *, shown: bool = True) -> dict[str, Any]:
    before, has_earlier = worklist.neighbours(annotator, anchor, earlier, later=False) if earlier else ([], None)
    after, has_later = worklist.neighbours(annotator, anchor, later, later=True) if later else ([], None)
    return {
        "sentences": work_payloads(annotator, [*before, *[anchor] * shown, *after]),
        "user": annotator.user_id,
        "has_earlier": has_earlier,
        "has_later": has_later,
        "progress": _progress(annotator),
    }


def _progress(annotator: Annotator) -> dict[str, Any]:
    return {
        "size": annotator.size,
        "answered": annotator.answered,
        "changes": annotator.changes,
        "calibrated": worklist.calibration_is_finished(annotator),
        "guidelines": annotator.job.guidelines_version,
    }


@requires(Role.ANNOTATOR)
@require_safe
def sentences(request: SignedInRequest, project: Project, corpus_id: int, sentence_id: int) -> HttpResponse:
    """The sentence, with a page of the `later` or `earlier` ones if asked."""
    annotator = find_own_part(request, project, corpus_id)
    anchor = get_object_or_404(worklist.own_sentences(annotator), pk=sentence_id)
    side = request.GET.get("side")
    earlier, later = PAGE * (side == "earlier"), PAGE * (side == "later")
    window = _window(annotator, anchor, earlier, later, shown=worklist.may_see(annotator, anchor))
    return JsonResponse(window | {"wanted": worklist.is_wanted(anchor)})


@requires(Role.ANNOTATOR)
@require_POST
def save(request: SignedInRequest, project: Project, corpus_id: int, sentence_id: int) -> HttpResponse:
    body = _read_object(request)
    if body.get("user", request.user.pk) != request.user.pk:
        return problem(request, 401, "Somebody else is signed in", "Sign in as yourself to go on.")
    try:
        annotator = find_own_part(request, project, corpus_id)
        sentence = get_object_or_404(worklist.own_sentences(annotator), pk=sentence_id)
        saved = save_answer(annotator, sentence, _as_save(body))
    except ConflictError as conflict:
        return JsonResponse({"error": str(conflict), "current": gold_payload(conflict.gold)}, status=409)
    except PermissionDenied as refusal:
        # Unlike a stale CSRF token, which also gives 403, signing in again will not mend this.
        return JsonResponse({"error": str(refusal), "final": True}, status=403)
    except TerselyError as error:
        return problem(request, 400, "That was not saved", str(error))
    annotator.refresh_from_db(fields=["size", "answered", "changes"])
    reply = {"revision": saved.revision, "current": gold_payload(saved.gold), "wanted": saved.is_wanted}
    return JsonResponse(reply | {"progress": _progress(annotator)})


def _read_object(request: SignedInRequest) -> dict[str, Any]:
    try:
        body = json.loads(request.body) if request.content_type == "application/json" else {}
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def _as_save(body: dict[str, Any]) -> Save:
    form = SaveForm(body)
    if not form.is_valid():
        raise TerselyError(first_error(form) if body else "The body must be a JSON object that holds the answer.")
    return Save(kept=body.get("kept"), **form.cleaned_data)


@requires(Role.ANNOTATOR)
@require_safe
def revisions(request: SignedInRequest, project: Project, corpus_id: int, sentence_id: int) -> HttpResponse:
    annotator = find_own_part(request, project, corpus_id)
    rows = Revision.objects.filter(gold__source=annotator.source_id, gold__sentence=sentence_id).order_by("-number")
    return JsonResponse({"revisions": [answer_payload(row) | {"created": row.created} for row in rows]})


@requires(Role.ANNOTATOR)
@require_safe
def guidelines(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    current = find_own_part(request, project, corpus_id).job.current_guidelines
    return JsonResponse({"version": current.version, "html": markdown(current.text)})
