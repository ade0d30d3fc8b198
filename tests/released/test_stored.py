"""Whatever a release stored opens whole, and the work in it goes on."""

import csv
import json
import sqlite3
from collections import Counter
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.test import Client

from compressor import Compressor
from compressor.formats import read_records
from evaluation.corpora.browse.faults import plan_checks
from evaluation.corpora.models import Corpus, Gold, Run, TrainedSystem
from evaluation.projects.jobs import Task, cancel_job, start_job
from evaluation.projects.jobs.names import function_named
from evaluation.projects.models import Job, Project, User
from evaluation.site.backups.writing import write_backup
from evaluation.study.design.files import describe, load_study
from evaluation.study.design.lifecycle import open_study
from evaluation.study.judges.jobs import add_judge
from evaluation.study.models import Fit, Rater, Stimulus, Study
from tests.evaluation.annotation.conftest import Person
from tests.evaluation.study.studies import Visitor
from tests.released.surface import SENTENCE, output_of

OPEN_STUDY = "Simulated ratings"
# A migration rewrites these, and the tests of the queued jobs and the accounts show that they still work.
REWRITTEN = ("django_", "auth_", "sqlite_", "projects_step")


def lost(old, new, path=""):
    """Where `new` lacks or changes something of `old`. It may add keys, and raise a version."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for key in old.keys() - {"version"} for each in lost(old[key], new.get(key), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for pair in zip(old, new, strict=True) for each in lost(*pair, path)]
    return [] if old == new else [f"{path}: {old!r} is now {new!r}"[:200]]


def tables(backup, folder):
    """Each table's rows, by primary key."""
    with ZipFile(backup) as archive, closing(sqlite3.connect(archive.extract("database.sqlite3", folder))) as database:
        database.row_factory = sqlite3.Row
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            name: {
                row[0]: {key: parsed(cell) for key, cell in dict(row).items()}
                for row in database.execute(f"SELECT * FROM {name}")
            }
            for name in names
            if not name.startswith(REWRITTEN)
        }


def parsed(cell):
    try:
        return json.loads(cell)
    except (TypeError, ValueError):
        return cell


def rows(text):
    return list(csv.DictReader(text.splitlines(keepends=True)))


def test_every_row_and_every_export_is_as_it_was(release, restored, tmp_path, monkeypatch):
    write_backup(tmp_path / "now.zip")
    before = tables(release / "site.zip", tmp_path / "before")
    assert len(before["study_rating"]) > 50
    assert lost(before, tables(tmp_path / "now.zip", tmp_path / "now")) == []

    # The rater who was half way would have timed out by now.
    then = Rater.objects.latest("last_seen").last_seen
    monkeypatch.setattr("django.utils.timezone.now", lambda: then)
    exports = release / "exports"
    for table in ("ratings", "raters", "checks"):
        output_of("export", "ratings", OPEN_STUDY, "--table", table, "--platform-ids", "-o", tmp_path / "now.csv")
        assert lost(*(rows(file.read_text()) for file in (exports / f"{table}.csv", tmp_path / "now.csv"))) == []
    output_of("export", "corpus", "Demo news", "-o", tmp_path / "now.jsonl")
    lines = (file.read_text().splitlines() for file in (exports / "corpus.jsonl", tmp_path / "now.jsonl"))
    assert lost(*(list(map(json.loads, each)) for each in lines)) == []
    design = json.loads(json.dumps(describe(Study.objects.get(name=OPEN_STUDY))))
    assert lost(json.loads((exports / "design.json").read_text()) | {"tersely": design.get("tersely")}, design) == []


def test_the_people_go_on_where_they_were(restored):
    study = Study.objects.get(name=OPEN_STUDY)
    half_way = Visitor(study)
    half_way.client.cookies["tersely_rater"] = restored["cookie"]
    assert half_way.link == restored["link"]
    half_way.post("score", restored["ticket"], overall=5)  # from the page that was open during the upgrade
    assert "CODE-" in half_way.rate(1, 1, 1, 1)
    assert "CODE-" in Visitor(study).start().rate(*[2] * 8)
    assert Rater.objects.get(participant="half-way").ratings.count() == 8

    annotator = Person(User.objects.get(username="one"), Corpus.objects.get(name="Demo news"))
    assert annotator.place == annotator.sentences[4].key
    annotator.finish(annotator.sentences[4:5])

    owner = Client(headers={"Authorization": f"Bearer {restored['api_token']}"})
    assert owner.post("/api/v1/compress", {}, content_type="application/json").status_code == 400  # and not 401
    owner.force_login(User.objects.get(username="owner"))
    for page in ("", "results/", "raters/", "design/"):
        assert owner.get(study.get_absolute_url() + page).status_code == 200


def test_the_queued_jobs_run(restored, run_jobs):
    assert Job.objects.filter(finished=None).count() == 11
    run_jobs()
    assert list(Job.objects.exclude(status="done").values_list("title", "error")) == []
    corpus = Corpus.objects.get(name="Demo news")
    assert {run.name: run.outputs.count() for run in corpus.runs.all()} == {
        **dict.fromkeys(["sen", "sig", "half done", "queued", "outside"], 40),
        "own in Draft": 6,
    }
    assert Corpus.objects.get(name="Queued").sentences.count() == 1
    assert set(Project.objects.get().trained_systems.values_list("name", flat=True)) == {"ours", "queued learned"}
    assert Gold.objects.filter(source__kind="adjudicated").count() > 30


def test_no_kind_of_job_accepts_a_late_cancel_and_then_publishes(restored, run_jobs, chat_server, monkeypatch):
    def published():
        things = (Corpus.objects.visible(), Run.objects.visible(), TrainedSystem.objects, Stimulus.objects)
        return [each.count() for each in (*things, Gold.objects, Fit.objects.exclude(stamp=""))]

    def cancelled_in_its_last_step(name):
        def call(task, **arguments):
            if name.partition(".")[2] not in ("plan", "start", "chunk", "check", "list"):
                cancel_job(task.job)
            return function_named(name)(task, **arguments)

        return call

    chat_server.define()
    add_judge(Study.objects.get(name=OPEN_STUDY), "scripted", None)
    corpus = Corpus.objects.get(name="Demo news")
    start_job(corpus.project, plan_checks, title="Check", corpus_id=corpus.pk)
    before, jobs = published(), list(Job.objects.filter(finished=None).values_list("pk", flat=True))
    monkeypatch.setattr("evaluation.projects.jobs.steps.function_named", cancelled_in_its_last_step)
    monkeypatch.setattr(Task, "report", lambda *_: None)  # as in the half second after it last looked
    run_jobs()
    ends = Counter(Job.objects.filter(pk__in=jobs).values_list("cancel_requested", "status"))
    assert ends == {(True, "cancelled"): 12, (False, "done"): 1}  # A deletion refuses to be cancelled.
    assert published() == before


def test_the_exports_import_and_the_design_opens(release, project):
    exports = release / "exports"
    output_of("import", exports / "corpus.jsonl", "--name", "Demo news", "--project", project.slug)
    for system in ("sen", "sig"):
        options = ["--outputs-for", "Demo news", "--name", system, "--project", project.slug]
        output_of("import", exports / "run.jsonl", *options)
    study, absent = load_study(project, (exports / "design.json").read_bytes(), "design.json")
    open_study(study)
    assert (absent, study.stimuli.count(), len(study.protocol.checks)) == (0, 20, 1)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".zip", ".txt", ".labels.txt"])
def test_each_export_of_gold_reads_as_the_same_compressions(release, suffix):
    def compressions(name):
        records = read_records(release / "exports" / name)
        return {"".join(gold.text.lower().split()) for record in records for gold in record.gold if gold.text}

    assert compressions(f"corpus{suffix}") == compressions("corpus.jsonl") != set()


def test_each_export_of_ratings_gives_the_same_means(release):
    files = [release / f"exports/ratings.{format}" for format in ("csv", "xlsx", "jsonl")]
    means = [json.loads(output_of("analyse", file, "--format=json"))["systems"] for file in files]
    assert means[0] == means[1] == means[2] != []


@pytest.mark.parametrize("kind", ["tree", "learned", "neural", "sig"])
def test_a_trained_model_keeps_the_same_words(release, kind):
    models = release / "models"
    settings = {"lm": models / "news.arpa.gz", "topics": models / "news.topics.json"} if kind == "sig" else {}
    compressor = Compressor(kind if settings else models / f"{kind}.tersely", careful=False, **settings)
    assert list(compressor.compress(SENTENCE).kept) == json.loads((models / "kept.json").read_text())[kind]
