"""Follow what happens in the apps below this one."""

from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.db import transaction
from django.dispatch import receiver

from evaluation.corpora.models import Document, Run
from evaluation.corpora.transfer.signals import sentences_changed
from evaluation.projects.deletion import deletion_proposed
from evaluation.projects.invitations import invitation_accepted
from evaluation.projects.members import member_removed
from evaluation.projects.models import Invitation, Membership, User

from .dealing import deal
from .models import AnnotationJob, Annotator
from .passages import passages_of
from .progress import recount
from .syntax import start_parsing
from .team import add_annotator


@receiver(invitation_accepted)
def join_the_invitation_s_job(invitation: Invitation, user: User, is_new: bool, **details: Any) -> None:
    """At once, since they may leave before they reach its page. A member whom a researcher took off it stays off."""
    keys = parse_qs(urlsplit(invitation.destination).query).get("key", [])
    jobs = AnnotationJob.objects.filter(corpus__project=invitation.project, corpus__published=True, join_key__in=keys)
    if (annotation := jobs.first()) and (is_new or not annotation.annotators.filter(user=user).exists()):
        add_annotator(annotation, user)


@receiver(deletion_proposed, sender=Run)
def warn_of_a_lost_suggestion(thing: Run, **details: Any) -> list[str]:
    is_suggested = AnnotationJob.objects.filter(suggestion=thing).exists()
    return ["Annotators start from its outputs. They will start from whole sentences."] if is_suggested else []


@receiver(member_removed)
def hand_on_unfinished_work(membership: Membership, **details: Any) -> None:
    for annotator in Annotator.objects.filter(user=membership.user, job__corpus__project=membership.project):
        annotator.active = False
        annotator.save(update_fields=["active"])
        transaction.on_commit(partial(deal, annotator.job))


@receiver(sentences_changed)
def reopen_changed_sentences(document: Document, **details: Any) -> None:
    if (annotation := AnnotationJob.objects.filter(corpus=document.corpus_id).first()) is None:
        return
    recount(document)
    start_parsing(annotation.corpus, document.pk)
    # Dealing passes over a passage whose sentences are all excluded, and whoever did it may have left since.
    holders = document.assignments.filter(withdrawn=False)
    unheld = {passage.start for passage in passages_of(document)} - set(holders.values_list("start", flat=True))
    if annotation.is_dealing or unheld or holders.filter(annotator__active=False).exists():
        transaction.on_commit(partial(deal, annotation))
