"""The corpus's one final version. Nothing enters it until a person confirms it."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse

from compressor.errors import TerselyError
from evaluation.corpora.models import Corpus, Gold, GoldSource, Sentence
from evaluation.projects.jobs import Task, start_job, step
from evaluation.projects.models import Job, User

from .agreement import Rank, rank_disputes
from .answers import ConflictError, Save, checked, find_gold, says_the_same, snapshot, write
from .batches import in_batches
from .comparison import Comparison, compare_ranked
from .models import AnnotationJob, Revision
from .progress import ANSWERED
from .team import free_source_name

ACCEPT_AT_ONCE_SENTENCES = 1000
SENTENCES_PER_WRITE = 50


def adjudicated_golds(corpus: Corpus) -> QuerySet[Gold]:
    return Gold.objects.finished().filter(source__corpus=corpus, source__kind=GoldSource.Kind.ADJUDICATED)


def _without_versions(corpus: Corpus, ranked: list[Rank]) -> list[Rank]:
    """The sentences that have only skips or free text, or whose versions have gone since they were decided."""
    golds = Gold.objects.filter(source__corpus=corpus, sentence__replaced=False, sentence__excluded=False)
    answered = golds.filter(Q(kept__isnull=True) | Q(source__kind=GoldSource.Kind.ADJUDICATED), status__in=ANSWERED)
    known = {rank.sentence for rank in ranked}
    in_order = answered.order_by("sentence__position").values_list("sentence", flat=True)
    return [Rank(sentence, None, 0) for sentence in dict.fromkeys(in_order) if sentence not in known]


class Docket:
    """The sentences that have an answer, the most disputed first, and which of them are decided."""

    def __init__(self, corpus: Corpus) -> None:
        ranked = rank_disputes(corpus)
        self._ranking = ranked + _without_versions(corpus, ranked)
        final = Gold.objects.filter(
            source__corpus=corpus, source__kind=GoldSource.Kind.ADJUDICATED, status__in=ANSWERED
        )
        self._decided = set(final.values_list("sentence", flat=True))
        self.undecided = [rank for rank in self._ranking if rank.sentence not in self._decided]
        self.decided = [rank for rank in self._ranking if rank.sentence in self._decided]

    def after(self, sentence: Sentence) -> int | None:
        """The next undecided sentence, going round to the top for any that were passed over."""
        order = [rank.sentence for rank in self._ranking]
        start = order.index(sentence.pk) if sentence.pk in order else 0
        return next((pk for pk in order[start:] + order[:start] if pk != sentence.pk and pk not in self._decided), None)

    def undisputed(self, *, single: bool) -> list[int]:
        """The undecided sentences with only one version, or else those whose versions are all the same."""
        return [rank.sentence for rank in self.undecided if (rank.versions == 1 if single else rank.f1 == 1)]


def _hold_final_source(corpus: Corpus) -> GoldSource:
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    kind = GoldSource.Kind.ADJUDICATED
    return corpus.gold_sources.get_or_create(kind=kind, defaults={"name": free_source_name(corpus, "adjudicated")})[0]


def _guidelines_version(corpus: Corpus) -> int | None:
    return AnnotationJob.objects.filter(corpus=corpus).values_list("guidelines_version", flat=True).first()


def _suggested_by(comparison: Comparison) -> str:
    """A final version inherits the bias of any suggestion that its versions started from."""
    return next((version.gold.suggested_by for version in comparison.versions if version.gold.suggested_by), "")


def _is_calibration(comparison: Comparison) -> bool:
    return any(answer.gold.calibration for answer in comparison.answers)


@transaction.atomic
def adjudicate(
    comparison: Comparison,
    kept: list[int],
    by: User,
    *,
    base: int,
    comment: str = "",
    seen: str = "",
    skip: bool = False,
) -> None:
    """`seen` is the fingerprint of the versions that the page showed. `skip` gives no compression."""
    sentence = comparison.sentence
    if seen and seen != comparison.fingerprint:
        raise TerselyError("An annotator's version changed while you were deciding. Look again, then confirm.")
    if skip and comparison.versions:
        raise TerselyError("Only a sentence that nobody has compressed can be left without a compression.")
    status = Gold.Status.SKIPPED if skip else Gold.Status.DONE
    save = checked(Save(status, kept, comment=comment, suggested_by=_suggested_by(comparison)), sentence)
    gold = find_gold(_hold_final_source(sentence.corpus).pk, sentence)
    # To confirm the same again after a version has changed is a new decision, and clears the mark.
    if says_the_same(gold, save) and not comparison.changed_since_adjudication:
        return
    if base != gold.revision:
        raise ConflictError(gold)
    gold.calibration = gold.calibration or _is_calibration(comparison)
    write(gold, replace(save, guidelines_version=_guidelines_version(sentence.corpus)), by)


def accept_undisputed(corpus: Corpus, by: User, *, single: bool) -> Job | None:
    """Confirm them all as they were written: at once, or in a background job that is returned if there are many."""
    ids = Docket(corpus).undisputed(single=single)
    if len(ids) > ACCEPT_AT_ONCE_SENTENCES:
        title = f"Accept the undisputed compressions of {corpus}"
        return start_job(corpus.project, accept_in_background, title=title, user=by, corpus_id=corpus.pk, ids=ids)
    for batch in in_batches(ids, SENTENCES_PER_WRITE):
        _accept(corpus, batch, by)
    return None


@step("adjudication.accept")
def accept_in_background(task: Task, corpus_id: int, ids: list[int]) -> str:
    corpus = Corpus.objects.get(pk=corpus_id)
    for done, batch in enumerate(in_batches(ids, SENTENCES_PER_WRITE)):
        task.report(done * SENTENCES_PER_WRITE, len(ids))
        task.stop_if_cancelled()
        _accept(corpus, batch, task.job.user)
    return reverse("annotation:disputes", args=[task.job.project.slug, corpus_id])


@transaction.atomic
def _accept(corpus: Corpus, ids: list[int], by: User | None) -> None:
    source, version = _hold_final_source(corpus), _guidelines_version(corpus)
    golds = []
    for comparison in compare_ranked(ids, Gold.objects.all()):
        # Somebody may have decided it, or changed their answer, since the list was made.
        if comparison.adjudicated is None and len({tuple(each.gold.kept or ()) for each in comparison.versions}) == 1:
            agreed = comparison.versions[0].gold
            gold = Gold(source=source, sentence=comparison.sentence, revision=1, guidelines_version=version)
            gold.status, gold.kept, gold.length = agreed.status, agreed.kept, agreed.length
            gold.suggested_by, gold.calibration = _suggested_by(comparison), _is_calibration(comparison)
            golds.append(gold)
    Revision.objects.bulk_create([snapshot(gold, by) for gold in Gold.objects.bulk_create(golds)])
