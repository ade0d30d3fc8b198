"""Follow what happens in the apps below this one."""

from functools import partial
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from evaluation.corpora.models import Document
from evaluation.corpora.transfer.signals import sentences_changed
from evaluation.projects.members import member_removed
from evaluation.projects.models import Membership

from .dealing import deal
from .models import AnnotationJob, Annotator
from .progress import recount
from .syntax import start_parsing


@receiver(member_removed)
def hand_on_unfinished_work(membership: Membership, **details: Any) -> None:
    for annotator in Annotator.objects.filter(user=membership.user, job__corpus__project=membership.project):
        annotator.active = False
        annotator.save(update_fields=["active"])
        transaction.on_commit(partial(deal, annotator.job))


@receiver(sentences_changed)
def reopen_changed_sentences(document: Document, **details: Any) -> None:
    if (job := AnnotationJob.objects.filter(corpus=document.corpus_id).first()) is None:
        return
    recount(document)
    start_parsing(job.corpus, document.pk)
    # Dealing passes over a document whose sentences are all excluded, and whoever did it may have left since.
    holders = document.assignments.filter(withdrawn=False)
    if job.is_dealing or not holders.exists() or holders.filter(annotator__active=False).exists():
        transaction.on_commit(partial(deal, job))
