from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from compressor.errors import TerselyError
from evaluation.corpora.access import find_corpus
from evaluation.corpora.display import display_text
from evaluation.corpora.models import Gold, Sentence
from evaluation.corpora.transfer.editing import merge_sentences, set_excluded, split_sentence
from evaluation.projects import audit
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role


@requires(Role.RESEARCHER)
def edit_sentence(request: SignedInRequest, project: Project, corpus_id: int, sentence_id: int) -> HttpResponse:
    corpus = find_corpus(project, corpus_id)
    sentence = get_object_or_404(corpus.sentences, pk=sentence_id)
    if request.method == "POST":
        try:
            with transaction.atomic():
                action, shown, message = _apply(sentence, request.POST.dict())
                audit.record(project, request.user, action, f"sentence {sentence.key} of {corpus.name}")
        except TerselyError as error:
            messages.error(request, str(error))
            return redirect(request.path)
        messages.success(request, message)
        return redirect("corpora:edit_sentence", project.slug, corpus.pk, shown.pk)
    current = sentence.document.sentences.current()
    earlier = Gold.objects.finished().filter(sentence__document=sentence.document, sentence__replaced=True)
    earlier = earlier.select_related("sentence", "source").order_by("-sentence_id", "source_id")[:50]
    context = {
        "corpus": corpus,
        "sentence": sentence,
        "before": current.filter(position__lt=sentence.position).last(),
        "after": current.filter(position__gt=sentence.position).first(),
        "golds": sentence.golds.count(),
        "earlier": [(gold, display_text(gold.sentence, gold)) for gold in earlier],
    }
    return render(request, "corpora/transfer/sentence.html", context)


def _apply(sentence: Sentence, asked: dict[str, str]) -> tuple[str, Sentence, str]:
    """Make the change. Returns its name for the log, the sentence to show next, and what to tell the user."""
    if "split" in asked:
        first, _ = split_sentence(sentence, _number(asked["split"]))
        return "split", first, "Split in two. To undo it, merge this sentence with the next."
    if "merge" in asked:
        other = get_object_or_404(sentence.document.sentences, pk=_number(asked["merge"]))
        merged = merge_sentences(*sorted([sentence, other], key=lambda either: either.position))
        return "merged", merged, "Merged. To undo it, split the sentence where it was joined."
    if asked.get("use") not in ("exclude", "include"):
        raise TerselyError("Choose what to do with the sentence.")
    set_excluded(sentence, asked["use"] == "exclude")
    done = f"{asked['use']}d"
    return done, sentence, f"The sentence is {done}."


def _number(text: str) -> int:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 18 else 0
