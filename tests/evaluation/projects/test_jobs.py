import re
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.urls import reverse

import evaluation
from compressor import Compressor
from compressor.errors import TerselyError
from evaluation.corpora.running import Recipe
from evaluation.corpora.running.jobs import start_run
from evaluation.projects.jobs import cancel_job, run_job, start_job
from evaluation.projects.jobs.steps import MAX_ATTEMPTS, claim
from evaluation.projects.jobs.worker import work, work_once
from evaluation.projects.models import Step
from tests.evaluation.projects import sample_jobs
from tests.factories import make_corpus
from tests.processes import wait_until


def start(project, *texts):
    return start_job(project, sample_jobs.share, title="Sharing", clean_up=sample_jobs.clean_up, texts=texts)


def outcome(job):
    job.refresh_from_db()
    return job.status, list(job.project.events.order_by("pk").values_list("detail", flat=True))


def test_chunks_run_before_the_last_step_whose_page_the_user_is_sent_to(project, run_jobs, researcher_client):
    job = start(project, "a", "b")
    assert "Waiting for a worker" in researcher_client.get(job.get_absolute_url()).text
    run_jobs()
    assert outcome(job) == ("done", ["a", "b", "published"])
    assert researcher_client.get(job.get_absolute_url()).url == "/published"


def test_a_failed_chunk_stops_the_rest_and_cleans_up(project, run_jobs):
    job = start(project, "a", "bad", "c")
    run_jobs()
    assert outcome(job) == ("failed", ["a", "cleaned"])
    assert job.error == "That chunk is bad."


def test_cancelling_skips_what_is_left_and_cleans_up(project, run_jobs, researcher_client):
    job = start(project, "a", "b")
    work_once()
    work_once()
    researcher_client.post(reverse("projects:cancel_job", args=["lab", job.pk]))
    run_jobs()
    assert outcome(job) == ("cancelled", ["a", "cleaned"])


@pytest.mark.parametrize(
    ("cancel", "expected"), [("before", ("cancelled", [])), ("after", ("done", ["published", "cancelled: False"]))]
)
def test_a_cancel_at_the_last_moment_is_obeyed_or_refused(project, run_jobs, cancel, expected):
    job = start_job(project, sample_jobs.publish, title="Late", cancel=cancel)
    run_jobs()
    assert outcome(job) == expected


def test_somebody_who_cancels_too_late_is_told(project, run_jobs, researcher_client):
    job = start_job(project, sample_jobs.publish, title="Late", cancel="after")
    run_jobs()
    page = researcher_client.post(reverse("projects:cancel_job", args=["lab", job.pk]), follow=True)
    assert "It was too late to cancel “Late”." in page.text


def test_a_cancel_that_comes_too_late_undoes_nothing(project, run_jobs):
    job = start_job(project, sample_jobs.note, title="Late", clean_up=sample_jobs.clean_up, text="cancel")
    run_jobs()
    assert outcome(job) == ("done", ["cancel"])


def test_a_small_job_overtakes_a_large_ones_chunks(project, run_jobs):
    large = start(project, "a", "b")
    work_once()
    start_job(project, sample_jobs.note, title="Small", text="small")
    run_jobs()
    assert outcome(large) == ("done", ["small", "a", "b", "published"])


def test_a_job_run_in_the_foreground_is_not_run_again_by_a_worker(project, run_jobs):
    job = run_job(start(project, "a"))
    run_jobs()
    assert outcome(job) == ("done", ["a", "published"])


def test_a_crash_is_reported_without_its_text(project):
    with pytest.raises(
        TerselyError, match=r"^The job failed unexpectedly \(KeyError\)\. The server's log says where\.$"
    ):
        run_job(start_job(project, sample_jobs.crash, title="Crash"))


def test_a_step_is_left_alone_while_its_worker_lives_and_then_taken_up(project, run_jobs):
    job = start(project, "a")
    with claim("slow"):
        job.steps.get().claim("slow")
        run_jobs()
        assert outcome(job) == ("waiting", [])
    run_jobs()
    assert outcome(job) == ("done", ["a", "published"])
    assert Step.objects.count() == 0


def test_a_step_whose_worker_died_just_after_it_counts_once(project, run_jobs):
    job = start(project, "a")
    first = job.steps.get()
    work_once()
    Step.objects.filter(pk=first.pk).update(status="RUNNING")
    run_jobs()
    assert outcome(job) == ("done", ["a", "published"])


def test_a_step_that_kills_every_worker_fails_its_job(project, run_jobs):
    job = start(project, "a")
    for number in range(MAX_ATTEMPTS):
        job.steps.get().claim(f"dead-{number}")
    run_jobs()
    assert outcome(job) == ("failed", ["cleaned"])
    assert "interrupted 25 times" in job.error


@contextmanager
def workers(count):
    stop = threading.Event()
    threads = [threading.Thread(target=work, args=[stop]) for _ in range(count)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def test_racing_workers_and_a_command_run_each_chunk_once(transactional_db, project):
    texts = [str(number) for number in range(30)]
    with workers(3):
        job = run_job(start(project, *texts))
    status, notes = outcome(job)
    assert (status, sorted(notes[:-1]), notes[-1]) == ("done", sorted(texts), "published")


def test_a_worker_outlives_the_loss_of_its_database_and_does_the_step_again(transactional_db, project, caplog):
    job = start_job(project, sample_jobs.lose_the_database_once, title="Unlucky")
    with workers(1):
        wait_until(lambda: outcome(job)[0] == "done")
    assert outcome(job) == ("done", ["tried", "tried"])
    assert caplog.messages == ["Storage is unavailable: it went away"]


def test_a_new_worker_knows_every_step(site):
    sources = Path(evaluation.__file__).parent.rglob("*.py")
    names = {name for file in sources for name in re.findall(r'^@step\("(.+)"\)', file.read_text(), re.MULTILINE)}
    assert "run.chunk" in names
    site.python(f"from evaluation.projects.jobs.names import function_named\nfor name in {names}: function_named(name)")


def test_a_step_from_another_release_fails_its_job_with_the_reason(project, run_jobs):
    job = start(project, "a")
    step = job.steps.get()
    step.args_kwargs["kwargs"]["function"] = "later.step"
    step.save()
    run_jobs()
    assert outcome(job) == ("failed", ["cleaned"])
    assert "does not know the step later.step" in job.error


def test_a_run_that_is_cancelled_in_its_last_step_is_not_published(project, run_jobs, monkeypatch):
    corpus = make_corpus(project, ["The old bridge was finally closed ."])
    job, signature = start_run(corpus, Recipe(system="sen")), Compressor.signature
    while not job.steps.filter(args_kwargs__kwargs__stage="finish").exists():
        work_once()
    monkeypatch.setattr(Compressor, "signature", lambda self: cancel_job(job) and signature(self))
    run_jobs()
    assert (outcome(job), corpus.runs.count()) == (("cancelled", []), 0)
