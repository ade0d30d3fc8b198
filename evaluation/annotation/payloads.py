"""Sentences and answers as the scripts in static/annotation take them."""

from collections.abc import Sequence
from typing import Any

from compressor.languages import get_language
from compressor.printing import plan_as_json
from compressor.punctuation import is_mark, pairs, plain
from compressor.rules.meaning import NEGATIONS
from evaluation.corpora.models import Corpus, Gold, Output, Sentence

from .models import Annotator, Revision


def sentence_payload(sentence: Sentence, corpus: Corpus) -> dict[str, Any]:
    """The words, and what the phrases and hints need. `heads` and `verbs` are null until the sentence is parsed."""
    words = [plain(token.text).lower() for token in sentence.tokens]
    negations = NEGATIONS if corpus.is_english else get_language(corpus.language).negations
    return {
        "id": sentence.pk,
        "plan": plan_as_json(sentence.tokens, articles=True, language=corpus.language),
        "marks": [index for index, token in enumerate(sentence.tokens) if is_mark(token.text)],
        "pairs": pairs(sentence.tokens),
        "negations": [index for index, word in enumerate(words) if word in negations],
        "heads": sentence.heads,
        "verbs": sentence.verbs.positions if hasattr(sentence, "verbs") else None,
        "checks": _checks(sentence, corpus),
        "max_chars": _budget(sentence),
    }


def _checks(sentence: Sentence, corpus: Corpus) -> list[Any] | None:
    """Null while they are wanted and not yet there."""
    if not (hasattr(corpus, "annotation") and corpus.annotation.meaning_hints):
        return []
    return sentence.verbs.checks if hasattr(sentence, "verbs") else None


def _budget(sentence: Sentence) -> int | None:
    """A subtitle's, or whatever a column of that name held. A table's cells are text."""
    given = str(sentence.metadata.get("max_chars", "")).strip().removesuffix(".0")
    return int(given) if given.isdecimal() and len(given) < 7 else None


def answer_payload(answer: Gold | Revision) -> dict[str, Any]:
    return {"status": answer.status, "kept": answer.kept, "flagged": answer.flagged, "comment": answer.comment}


def gold_payload(gold: Gold) -> dict[str, Any]:
    return {"answer": answer_payload(gold), "revision": gold.revision, "seconds": gold.seconds or 0}


def work_payloads(annotator: Annotator, sentences: Sequence[Sentence]) -> list[dict[str, Any]]:
    """The sentences, each with the annotator's own answer or else the annotation job's suggestion."""
    annotation, ids = annotator.job, [sentence.pk for sentence in sentences]
    state = {}
    if annotation.suggestion is not None:
        for output in Output.objects.filter(run=annotation.suggestion, sentence__in=ids):
            if output.kept:
                state[output.sentence_id] = {"suggestion": output.kept, "suggested_by": annotation.suggestion.name}
    for gold in Gold.objects.filter(source=annotator.source_id, sentence__in=ids):
        state[gold.sentence_id] = gold_payload(gold) | {"suggested_by": gold.suggested_by}
    return [
        sentence_payload(sentence, annotation.corpus)
        | {"document": sentence.document_id, "title": sentence.document.name}
        | state.get(sentence.pk, {})
        for sentence in sentences
    ]
