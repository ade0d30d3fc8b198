"""Splitting, merging and excluding sentences. Nothing is deleted: an old sentence stays, with all work on it."""

from collections.abc import Mapping, Sequence
from itertools import count

from django.db import transaction

from compressor.errors import TerselyError
from compressor.limits import check_tokens
from compressor.printing import source_text
from compressor.tokens import Token
from evaluation.corpora.models import Corpus, Document, Sentence

from .preparing import MAX_KEY
from .signals import sentences_changed
from .storing import POSITION_GAP


@transaction.atomic
def split_sentence(sentence: Sentence, at: int) -> list[Sentence]:
    """Start a new sentence at the token with index `at`."""
    sentence = _locked(sentence)
    if not 0 < at < sentence.length:
        raise TerselyError("Choose a word, other than the first, to start the second sentence.")
    parts = {f"{sentence.key[: MAX_KEY - 10]}.a": sentence.tokens[:at]}
    parts[f"{sentence.key[: MAX_KEY - 10]}.b"] = sentence.tokens[at:]
    return _replace([sentence], parts)


@transaction.atomic
def merge_sentences(first: Sentence, second: Sentence) -> Sentence:
    first, second = _locked(first), _locked(second)
    if first.document.sentences.current().filter(position__gt=first.position).first() != second:
        raise TerselyError("Only neighbours in one document can be merged.")
    tokens = [*first.tokens[:-1], Token(first.tokens[-1].text), *second.tokens]
    check_tokens(len(tokens))
    return _replace([first, second], {f"{first.key}+{second.key}"[: MAX_KEY - 10]: tokens})[0]


@transaction.atomic
def set_excluded(sentence: Sentence, excluded: bool) -> None:
    sentence = _locked(sentence)
    if sentence.excluded != excluded:
        sentence.excluded = excluded
        sentence.save(update_fields=["excluded"])
        removed, added = ([sentence], []) if excluded else ([], [sentence])
        sentences_changed.send(Sentence, document=sentence.document, removed=removed, added=added)


def _locked(sentence: Sentence) -> Sentence:
    """The sentence as it is now. Edits of one corpus take turns, since ids and positions are shared across it."""
    Corpus.objects.select_for_update().get(pk=sentence.corpus_id)
    if fresh := Sentence.objects.select_for_update().filter(pk=sentence.pk, replaced=False).first():
        return fresh
    raise TerselyError("That sentence has been split or merged meanwhile, so nothing was changed.")


def _replace(old: list[Sentence], parts: Mapping[str, Sequence[Token]]) -> list[Sentence]:
    document = old[0].document
    earlier = list(document.sentences.filter(replaced=True).order_by("-pk"))
    order = list(document.sentences.current().only("position"))
    start = order.index(old[0])
    Sentence.objects.filter(pk__in=[sentence.pk for sentence in old]).update(replaced=True)
    new: list[Sentence] = []
    for key, tokens in parts.items():
        sentence = _revived(earlier, tokens, old) or _made(old, key, tokens)
        sentence.key = _free_key(document, sentence.key)
        sentence.position, sentence.replaced = old[0].position, False
        sentence.excluded = all(source.excluded for source in old)
        sentence.save()
        new.append(sentence)
    order[start : start + len(old)] = new
    _make_room(order, start + len(new) - 1)
    removed, added = ([sentence for sentence in group if not sentence.excluded] for group in (old, new))
    sentences_changed.send(Sentence, document=document, removed=removed, added=added)
    return new


def _revived(earlier: list[Sentence], tokens: Sequence[Token], old: list[Sentence]) -> Sentence | None:
    """Undoing a split or a merge brings back the old sentence, and so its gold and outputs."""
    words = [token.text for token in tokens]
    same = [sentence for sentence in earlier if [token.text for token in sentence.tokens] == words]
    if not same:
        return None
    earlier.remove(nearest := min(same, key=lambda sentence: abs(sentence.position - old[0].position)))
    return nearest


def _made(old: list[Sentence], key: str, tokens: Sequence[Token]) -> Sentence:
    return Sentence(
        corpus_id=old[0].corpus_id,
        document=old[0].document,
        key=key,
        text=source_text(tokens),
        token_data=[*tokens[:-1], Token(tokens[-1].text, "")],
        length=len(tokens),
        metadata=old[-1].metadata | old[0].metadata,
    )


def _free_key(document: Document, wanted: str) -> str:
    current = Sentence.objects.filter(corpus_id=document.corpus_id, replaced=False)
    keys = (f"{wanted[: MAX_KEY - 10]}.{number}" if number > 1 else wanted for number in count(1))
    return next(key for key in keys if not current.filter(key=key).exists())


def _make_room(order: list[Sentence], index: int) -> None:
    """Move the second half of a split into the gap after the first; if that is used up, spread the document out."""
    moved = order[index]
    if not index or order[index - 1].position < moved.position:
        return
    later = Sentence.objects.current().filter(corpus_id=moved.corpus_id).values_list("position", flat=True)
    following = later.filter(position__gt=moved.position).first() or moved.position + POSITION_GAP
    if following - moved.position > 1:
        moved.position = (moved.position + following) // 2
        moved.save(update_fields=["position"])
        return
    start = order[0].position
    end = later.filter(position__gt=order[-1].position).first() or order[-1].position + POSITION_GAP
    for number, sentence in enumerate(order):
        sentence.position = start + (end - start) * number // len(order)
    Sentence.objects.bulk_update(order, ["position"])
