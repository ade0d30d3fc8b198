import pytest
from django.db import connection
from django.urls import reverse

from evaluation.annotation.team import start_annotation
from evaluation.corpora import deletion
from evaluation.corpora.models import Corpus, Gold, Output, Sentence
from evaluation.projects.jobs import cancel_job
from evaluation.study.design.drafts import ConditionSpec, create_study
from evaluation.study.design.lifecycle import open_study
from tests.factories import make_corpus, make_gold, make_run


def filled(project, size=4):
    corpus = make_corpus(project, [f"Dogs bark {n} times ." for n in range(size)])
    make_gold(corpus, lambda sentence: [0, 1, 4])
    make_run(corpus, lambda sentence: [0, 1])
    return corpus


def delete_url(corpus):
    return reverse("corpora:delete", args=[corpus.project.slug, corpus.pk])


def test_it_asks_first_and_says_what_every_app_would_lose(researcher_client, project, annotator):
    corpus = filled(project)
    job = start_annotation(corpus, [annotator], by=annotator)
    losses = researcher_client.get(delete_url(corpus)).context["losses"]
    for model, count in {Sentence: 4, Gold: 4, Output: 4, type(job): 1}.items():
        assert losses[model._meta.verbose_name_plural] == count
    assert project.corpora.visible().count() == 1


def test_a_deleted_corpus_vanishes_at_once_is_logged_and_spares_the_rest(
    researcher_client, project, annotator, run_jobs
):
    corpus, other = filled(project), filled(project)
    start_annotation(corpus, [annotator], by=annotator)
    study = create_study(
        project, "S", corpus.sentences.all(), [ConditionSpec("a", "run", "system"), ConditionSpec("g", "gold", "gold")]
    )
    open_study(study)
    before = deletion.losses(other)
    researcher_client.post(delete_url(corpus))
    assert researcher_client.post(delete_url(corpus)).status_code == 404
    assert "sentences: 4" in project.events.get(action="deleted").detail
    run_jobs()
    assert list(Corpus.objects.all()) == [other]
    assert deletion.losses(other) == before
    assert study.stimuli.filter(kind="rated").count() == 8


def test_cancelling_the_clearing_away_leaves_no_remains(researcher_client, project, run_jobs):
    researcher_client.post(delete_url(filled(project)))
    cancel_job(project.jobs.get())
    run_jobs()
    assert (Corpus.objects.count(), Sentence.objects.count()) == (0, 0)


def test_deleting_a_run_keeps_the_corpus_and_its_gold(researcher_client, project, run_jobs):
    corpus = filled(project)
    researcher_client.post(reverse("corpora:delete_run", args=[project.slug, corpus.pk, corpus.runs.get().pk]))
    run_jobs()
    assert (corpus.runs.count(), Output.objects.count(), Gold.objects.count()) == (0, 0, 4)


@pytest.mark.django_db(transaction=True)
def test_no_transaction_deletes_more_than_a_batch(project):
    corpus, deleted = filled(project, deletion.BATCH + 30), [0]

    def count(execute, sql, *rest):
        result = execute(sql, *rest)
        if sql.startswith("DELETE"):
            deleted[-1] += rest[-1]["cursor"].rowcount
            connection.on_commit(lambda: deleted.append(0))
        return result

    with connection.execute_wrapper(count):
        deletion.purge(corpus)
    assert sum(deleted) > 3 * deletion.BATCH
    assert max(deleted) == deletion.BATCH
