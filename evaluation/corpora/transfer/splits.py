"""Drawing a train/dev/test split by document."""

import hashlib
from collections import defaultdict

from django.db import transaction
from django.db.models import Count, Q

from compressor.errors import TerselyError
from evaluation.corpora.models import Corpus, Document

_UPDATE_ROWS = 900


def draw_split(corpus: Corpus, *, dev: int, test: int, seed: int) -> None:
    """Give about `dev` and `test` per cent of the sentences to those splits, and the rest to train.

    Documents of one name stay together. Their order comes from a hash of the seed and the name, so the same corpus
    splits the same way on any site.
    """
    shares = {Document.Split.TEST: test, Document.Split.DEV: dev, Document.Split.TRAIN: 100 - dev - test}
    if min(shares.values()) < 0:
        raise TerselyError("The dev and test shares must not be negative, or add up to more than 100.")
    sizes: dict[str, int] = defaultdict(int)
    members = defaultdict(list)
    in_use = Count("sentences", filter=Q(sentences__replaced=False, sentences__excluded=False))
    for pk, name, size in corpus.documents.annotate(size=in_use).values_list("pk", "name", "size"):
        sizes[name] += size
        members[name].append(pk)
    names = sorted(sizes, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())
    dealt = _deal([(name, sizes[name]) for name in names], {split: share for split, share in shares.items() if share})
    # The old split goes first: a draw that is cut off leaves documents with no split, and never two splits mixed.
    _save_settings(corpus, None)
    _assign(list(corpus.documents.exclude(split="").values_list("pk", flat=True)), "")
    for split, chosen in dealt.items():
        _assign(sorted(pk for name in chosen for pk in members[name]), split)
    _save_settings(corpus, {"dev": dev, "test": test, "seed": seed})


@transaction.atomic
def _save_settings(corpus: Corpus, settings: dict[str, int] | None) -> None:
    corpus.split_settings = settings
    corpus.save(update_fields=["split_settings"])


def _assign(keys: list[int], split: str) -> None:
    """In short transactions, so that nobody's save waits behind a large corpus."""
    for start in range(0, len(keys), _UPDATE_ROWS):
        with transaction.atomic():
            Document.objects.filter(pk__in=keys[start : start + _UPDATE_ROWS]).update(split=split)


def _deal(documents: list[tuple[str, int]], shares: dict[Document.Split, int]) -> dict[Document.Split, list[str]]:
    """Fill one split after another, as near to its share as whole documents allow, and leave none empty."""
    filled = [(name, size) for name, size in documents if size]
    if len(filled) < len(shares):
        raise TerselyError(
            f"A split keeps documents whole, so it needs at least {len(shares)}; this corpus has {len(filled)}."
        )
    total, start = sum(size for _, size in filled), 0
    *first, last = shares
    dealt = {}
    for number, split in enumerate(first):
        end, count = start + 1, filled[start][1]
        while end < len(filled) - (len(first) - number) and count + filled[end][1] / 2 <= total * shares[split] / 100:
            count += filled[end][1]
            end += 1
        dealt[split], start = [name for name, _ in filled[start:end]], end
    return dealt | {last: [name for name, _ in filled[start:]] + [name for name, size in documents if not size]}


def split_sizes(corpus: Corpus) -> list[tuple[str, int, int]]:
    """Each split's name ("" for none), documents and sentences."""
    groups = corpus.sentences.in_use().order_by().values_list("document__split")
    sizes = {row[0]: row for row in groups.annotate(Count("document", distinct=True), Count("pk"))}
    return [sizes[split] for split in (*Document.Split.values, "") if split in sizes]
