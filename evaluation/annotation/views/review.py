"""Agreement and adjudication. They need only a corpus with gold, not an annotation job."""

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from compressor.errors import TerselyError
from compressor.printing import print_source
from evaluation.annotation import adjudication
from evaluation.annotation.agreement import (
    Rank,
    annotators_of,
    compressions,
    measure_agreement,
    measure_pairs,
    source_rates,
)
from evaluation.annotation.answers import ConflictError
from evaluation.annotation.comparison import Comparison, compare, compare_ranked, strike_answer
from evaluation.annotation.forms import DecisionForm
from evaluation.annotation.models import Revision
from evaluation.annotation.payloads import sentence_payload
from evaluation.corpora.access import find_corpus
from evaluation.corpora.models import Corpus, Gold, Sentence
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import paginate

SENTENCES_PER_PAGE = 20
VERSIONS_PER_PAGE = 1000
SENTENCES_OF_CONTEXT = 2
PAIRS_PER_PAGE = 30
# Past this, boxes start unticked: hundreds of ticks would be too long for an address, and too many to untick.
MOST_TICKED = 30


def _page_of(request: SignedInRequest, ranking: list[Rank]) -> "Page[Rank]":
    """Fewer sentences if a crowd has done them, since every version is read."""
    most = max((rank.versions for rank in ranking), default=0)
    return paginate(request, ranking, min(SENTENCES_PER_PAGE, 1 + VERSIONS_PER_PAGE // (most + 1)))


@requires(Role.RESEARCHER)
@require_safe
def agreement(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    sources = {source.pk: source for source in annotators_of(corpus)}
    asked = set(request.GET.getlist("source"))
    if "team" in request.GET:
        asked = {str(pk) for pk, source in sources.items() if source.user_id}
    chosen = [pk for pk in sources if str(pk) in asked] or list(sources)
    ticked = chosen if len(chosen) <= MOST_TICKED else []
    measured = measure_agreement(chosen)
    page = _page_of(request, measured.ranking)
    pairs = Paginator(list(measured.pairs), PAIRS_PER_PAGE).get_page(request.GET.get("pairs"))
    by_pair = zip(pairs, measure_pairs(pairs), strict=True)
    golds, rates = compressions(chosen), source_rates(sources)
    context = {
        "corpus": corpus,
        "sources": [(source, pk in ticked, rates.get(pk)) for pk, source in sources.items()],
        "overall": measured.overall,
        "pairs": [(sources[first], sources[second], each) for (first, second), each in by_pair],
        "pairs_page": pairs,
        "page": page,
        "comparisons": compare_ranked((rank.sentence for rank in page), golds.filter(calibration=False)),
        "calibration": golds.filter(calibration=True).count(),
        "free_text": golds.filter(kept__isnull=True).count(),
    }
    return render(request, "annotation/agreement.html", context)


@requires(Role.RESEARCHER)
@require_safe
def disputes(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    docket = adjudication.Docket(corpus)
    show_decided = request.GET.get("show") == "decided"
    page = _page_of(request, docket.decided if show_decided else docket.undecided)
    context = {
        "corpus": corpus,
        "annotation": getattr(corpus, "annotation", None),
        "undecided": docket.undecided,
        "decided": docket.decided,
        "show_decided": show_decided,
        "unanimous": len(docket.undisputed(single=False)),
        "single": len(docket.undisputed(single=True)),
        "page": page,
        "comparisons": compare_ranked((rank.sentence for rank in page), Gold.objects.all()),
    }
    return render(request, "annotation/disputes.html", context)


@requires(Role.RESEARCHER)
@require_POST
def accept(request: SignedInRequest, project: Project, corpus_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    if job := adjudication.accept_undisputed(corpus, request.user, single="single" in request.POST):
        return redirect(job)
    messages.success(request, "They are now in the adjudicated version, as they were written.")
    return redirect("annotation:disputes", project.slug, corpus_id)


@requires(Role.RESEARCHER)
@never_cache
def adjudicate(request: SignedInRequest, project: Project, corpus_id: int, sentence_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    sentence = get_object_or_404(corpus.sentences.in_use(), pk=sentence_id)
    [comparison] = compare([sentence], Gold.objects.all())
    form = DecisionForm(request.POST or None)
    if not form.is_valid():
        return _show_decision(request, corpus, comparison, None, "That could not be read." if form.is_bound else "")
    try:
        adjudication.adjudicate(comparison, by=request.user, **form.cleaned_data)
    except ConflictError:
        [comparison] = compare([sentence], Gold.objects.all())
        error = (
            "Somebody decided this sentence meanwhile: see below. Confirm again to replace their version with yours."
        )
        return _show_decision(request, corpus, comparison, form, error)
    except TerselyError as error:
        return _show_decision(request, corpus, comparison, form, str(error))
    if following := adjudication.Docket(corpus).after(sentence):
        return redirect("annotation:adjudicate", project.slug, corpus_id, following)
    messages.success(request, "That is saved, and every sentence that has an answer is now adjudicated.")
    return redirect("annotation:disputes", project.slug, corpus_id)


def _show_decision(
    request: SignedInRequest, corpus: Corpus, comparison: Comparison, sent: DecisionForm | None, error: str
) -> HttpResponse:
    sentence, final = comparison.sentence, comparison.adjudicated
    stored = final.gold.kept if final else None
    asked = [index for index in sent.cleaned_data["kept"] if index < sentence.length] if sent else None
    start = {
        "sentence": sentence_payload(sentence, corpus),
        "versions": [{"name": each.gold.source.name, "kept": each.gold.kept} for each in comparison.versions],
        "vote": comparison.vote(),
        "stored": stored,
        "kept": next(kept for kept in (asked, stored, comparison.vote()) if kept is not None),
    }
    comment = sent.cleaned_data["comment"] if sent else final and final.gold.comment
    initial = {"base": final.gold.revision if final else 0, "comment": comment, "seen": comparison.fingerprint}
    in_document = Sentence.objects.in_use().filter(document=sentence.document_id)
    before = in_document.filter(position__lt=sentence.position).reverse()[:SENTENCES_OF_CONTEXT]
    after = in_document.filter(position__gt=sentence.position)[:SENTENCES_OF_CONTEXT]
    docket = adjudication.Docket(corpus)
    revisions = Revision.objects.filter(gold__sentence=sentence).select_related("gold__source", "author")
    context = {
        "corpus": corpus,
        "comparison": comparison,
        "start": start,
        "error": error,
        "form": DecisionForm(initial=initial),
        "before": [print_source(each.tokens, language=corpus.language) for each in before][::-1],
        "after": [print_source(each.tokens, language=corpus.language) for each in after],
        "following": docket.after(sentence),
        "left": len(docket.undecided),
        "revisions": [(each, strike_answer(sentence, each)) for each in revisions.order_by("-created")],
    }
    return render(request, "annotation/adjudicate.html", context, status=400 if error else 200)
