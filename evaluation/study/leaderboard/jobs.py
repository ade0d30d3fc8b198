from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from compressor.errors import TerselyError
from evaluation.corpora.models import Scoring
from evaluation.projects.jobs import Task, start_job, step
from evaluation.projects.models import User

from .selection import WHOLE, Selection

KEPT_RESULTS = 20


@transaction.atomic
def start_scoring(selection: Selection, user: User | None = None) -> Scoring:
    """Queue the scoring, unless it is under way already."""
    corpus = selection.corpus
    scoring, _ = Scoring.objects.select_for_update().get_or_create(corpus=corpus, choice=selection.digest)
    if not (scoring.job and scoring.job.is_active):
        arguments: dict[str, Any] = {"split": selection.split, "source": selection.source, "run_ids": selection.run_ids}
        arguments |= {"extras": selection.extras, "unseen": selection.unseen}
        title = f"Score the systems on {corpus.name}"
        scoring.job = start_job(corpus.project, compute, title=title, user=user, scoring_id=scoring.pk, **arguments)
        scoring.save(update_fields=["job"])
        corpus.scorings.filter(
            pk__in=list(corpus.scorings.order_by("-job_id").values_list("pk", flat=True)[KEPT_RESULTS:])
        ).delete()
    return scoring


@step("leaderboard.score")
def compute(
    task: Task,
    scoring_id: int,
    split: str,
    source: int | None,
    run_ids: list[int],
    extras: Sequence[str] = (),
    unseen: bool = False,
) -> str:
    from .scoring import score_with_rows

    scoring = Scoring.objects.filter(pk=scoring_id, corpus__published=True).first()
    if scoring is None:
        raise TerselyError("The corpus or its leaderboard was deleted before it could be scored.")
    selection = Selection(scoring.corpus, split, source, run_ids, tuple(extras), unseen)
    # Taken first, so that a change made during the scoring leaves the result marked as out of date.
    state = selection.state()
    result, sentence_scores = score_with_rows(selection, task.report)
    task.point_of_no_return()
    with transaction.atomic():
        if Scoring.objects.filter(pk=scoring_id).update(state=state, result=result, computed=timezone.now()):
            scoring.sentence_scores.all().delete()
            for rows in sentence_scores:
                scoring.sentence_scores.create(rows=rows)
    asked = {"split": split or WHOLE, "gold": source or "", "system": run_ids, "add": extras}
    query = urlencode(asked | ({"unseen": "on"} if unseen else {}), doseq=True)
    return f"{reverse('study:leaderboard', args=[task.job.project.slug, scoring.corpus_id])}?{query}"
