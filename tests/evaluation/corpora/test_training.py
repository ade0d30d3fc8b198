from django.conf import settings
from django.urls import reverse

from compressor import training
from compressor.systems import get_system
from evaluation.corpora.running import Recipe, run_system, system_choices
from evaluation.projects.jobs import cancel_job
from tests.factories import make_corpus, make_gold, make_project

ANIMALS = ("dog", "cat", "horse", "goat", "fox", "rabbit")
PLACES = ("gate", "barn", "river", "hedge", "wall")


def farm(project, **fields):
    documents = [[f"The tired {animal} yawned near the {place} ." for place in PLACES] for animal in ANIMALS]
    corpus = make_corpus(project, *documents, **fields)
    make_gold(corpus, lambda sentence: [0, 2, 3, 7])
    return corpus


def train(client, corpus, **fields):
    return client.post(reverse("corpora:trained", args=[corpus.project.slug]), {"corpora": corpus.pk, **fields})


def test_one_button_trains_on_the_train_split_and_marks_what_it_saw(
    project, researcher_client, run_jobs, django_capture_on_commit_callbacks
):
    corpus = farm(project, split="train")
    corpus.documents.filter(name="d5").update(split="test")
    train(researcher_client, corpus)
    run_jobs()
    system = project.trained_systems.get()
    assert system.path.is_relative_to(settings.MEDIA_ROOT)
    assert system.name in dict(system_choices(project))
    assert system.name not in dict(system_choices(make_project()))

    run = run_system(corpus, Recipe(system.name))
    seen = run.outputs.filter(seen_in_training=True)
    assert seen.count() >= 20
    assert {output.sentence.document.split for output in seen} == {"train"}
    assert [output.kept for output in run.outputs.filter(sentence__document__split="test")] == [[0, 2, 3, 7]] * 5

    with django_capture_on_commit_callbacks(execute=True):
        researcher_client.post(reverse("corpora:delete_trained", args=[project.slug, system.pk]))
    assert (system.path.exists(), run.outputs.count(), project.events.get().action) == (False, 30, "deleted")


def test_a_cancel_during_the_dev_scoring_adds_nothing(project, researcher_client, run_jobs, monkeypatch):
    save_model, written = training.save_model, []

    def save_then_cancel(model, path):
        save_model(model, path)
        written.append(path)
        cancel_job(project.jobs.get())

    monkeypatch.setattr(training, "save_model", save_then_cancel)
    train(researcher_client, farm(project))
    run_jobs()
    assert (project.jobs.get().status, project.trained_systems.count()) == ("cancelled", 0)
    assert [path.exists() for path in written] == [False]


def test_test_gold_and_a_language_with_no_parser_are_not_offered(project, researcher_client):
    for corpus in (farm(project, split="test"), farm(project, language="sw"), farm(make_project())):
        page = researcher_client.post(reverse("corpora:trained", args=[project.slug]), {"corpora": corpus.pk})
        assert "No gold to learn from yet" in page.text
    assert page.text.count("none in its train split") == 1
    assert "no parser for its language (sw)" in page.text
    assert not project.jobs.exists()


def test_the_button_trains_in_the_corpus_s_language(project, researcher_client, run_jobs):
    texts = [f"O {who} cansado dormiu perto da {place} ." for who in ANIMALS for place in PLACES]
    corpus, english = make_corpus(project, texts, language="pt"), farm(project)
    make_gold(corpus, lambda sentence: [0, 1, 3, 7])
    assert "English and Portuguese" in train(researcher_client, corpus, corpora=[corpus.pk, english.pk]).text
    train(researcher_client, corpus)
    run_jobs()
    system = project.trained_systems.get()
    assert (get_system(system.path).language, "It compresses Portuguese" in system.summary) == ("pt", True)
    assert {tuple(output.kept) for output in run_system(corpus, Recipe(system.name, rate=0.5)).outputs.all()} == {
        (0, 1, 3, 7)
    }


def test_too_little_gold_or_a_taken_name_says_so_and_adds_nothing(project, researcher_client, run_jobs):
    corpus = make_corpus(project, ["The tired dog slept ."])
    make_gold(corpus, lambda sentence: [0, 2, 3])
    assert "has that name already" in train(researcher_client, corpus, name="sig").text
    train(researcher_client, corpus)
    run_jobs()
    assert "at least 20" in project.jobs.get().error
    assert not project.trained_systems.exists()
