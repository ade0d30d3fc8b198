"""For make.py: a small site in the middle of its work, with something in every table."""

import random

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test.utils import setup_test_environment
from surface import output_of

from compressor.formats import GOLD_FORMATS, TABLE_FORMATS
from evaluation.annotation import adjudication, dealing, team
from evaluation.annotation.comparison import compare
from evaluation.corpora.deletion import delete_later
from evaluation.corpora.models import Gold
from evaluation.corpora.running import Recipe, run_system
from evaluation.corpora.running.jobs import start_run
from evaluation.corpora.training.jobs import start_training
from evaluation.corpora.transfer.corpus_import import start_import
from evaluation.corpora.transfer.editing import set_excluded, split_sentence
from evaluation.corpora.transfer.output_import import OutputSettings, start_output_import
from evaluation.corpora.transfer.preparing import ImportSettings
from evaluation.corpora.transfer.uploads import store_upload
from evaluation.projects.credentials import replace_api_token
from evaluation.projects.database import find_project, prepare_database
from evaluation.projects.invitations import invite
from evaluation.projects.jobs.worker import work_once
from evaluation.projects.models import Role
from evaluation.site.demo import GOLD_NAME
from evaluation.site.demo.loading import _import_news
from evaluation.stats.settings import Settings
from evaluation.study.design.drafts import ConditionSpec, create_study
from evaluation.study.design.files import design_file
from evaluation.study.design.lifecycle import open_study
from evaluation.study.design.outputs import start_systems
from evaluation.study.exports.tables import TABLES
from evaluation.study.leaderboard.jobs import start_scoring
from evaluation.study.leaderboard.selection import Selection
from evaluation.study.monitoring.exclusions import exclude_raters
from evaluation.study.protocol import Protocol
from evaluation.study.results.data import data_stamp
from evaluation.study.results.fits import ensure_fit, fit_now
from tests.evaluation.annotation.conftest import Person
from tests.evaluation.study.studies import CHECK, CODES, PRACTICE, Visitor, make_rater
from tests.factories import make_member

OPEN, TWO_SCALES = "Simulated ratings", "Simulated ratings on two scales"


def drain():
    while work_once():
        pass


class Site:
    def __init__(self):
        setup_test_environment()
        prepare_database()
        self.project = find_project()
        self.owner = make_member(self.project, Role.OWNER, "owner")
        self.corpus = _import_news(self.project)
        self.corpus.documents.update(split="")
        self.secrets = {"api_token": replace_api_token(self.owner)}
        invite(self.project, self.owner, Role.ANNOTATOR)
        for system in ("sen", "sig"):
            run_system(self.corpus, Recipe(system=system), name=system)
        self.annotate()
        self.rate()
        start_scoring(self.selection("sen"))
        drain()

    def selection(self, run):
        return Selection(self.corpus, "", None, [self.corpus.runs.get(name=run).pk])

    def annotate(self):
        people = [Person(make_member(self.project, Role.ANNOTATOR, name), self.corpus) for name in ("one", "two")]
        team.start_annotation(self.corpus, [person.user for person in people], by=self.owner, per_sentence=2)
        drain()
        sentences = list(self.corpus.sentences.in_use())
        for number, person in enumerate(people):
            person.finish(sentences[:1], list(range(4 + number)), comment="Naïve “x”")
            person.finish(sentences[1:3], [0, 1, 2, 3])
        people[0].finish(sentences[1:2], [0, 1, 2], base=1)
        people[0].finish(sentences[3:4], None, status="skipped")
        adjudication.adjudicate(compare(sentences[:1], Gold.objects.all())[0], [0, 1, 2, 3], self.owner, base=0)
        set_excluded(sentences[-1], True)
        split_sentence(sentences[-2], 4)

    def study(self, name, conditions, **protocol):
        sentences = list(self.corpus.sentences.in_use()[:6])
        return create_study(
            self.project,
            name,
            sentences,
            conditions,
            protocol=Protocol(fast_seconds=0, **protocol),
            seed=1,
            exits=CODES,
        )

    def rate(self):
        conditions = [ConditionSpec(name, "run", name) for name in ("sen", "sig")]
        conditions.append(ConditionSpec("gold", "gold", GOLD_NAME))
        self.open = self.study(OPEN, conditions, practice=[PRACTICE], checks=[CHECK], final_comment=True)
        self.two_scales = self.study(TWO_SCALES, conditions, separate_scales=True)
        rng = random.Random(0)
        for study, raters in ((self.open, 9), (self.two_scales, 3)):
            open_study(study)
            for _ in range(raters):
                make_rater(study, lambda position: rng.randint(1, 2 if position in (4, 5) else 5))
        exclude_raters(self.open, [self.open.raters.first().pk], "A test of exclusion", self.owner)
        Visitor(self.open).join(native="No")
        half_way = Visitor(self.open, "?participant=half-way").start()
        half_way.rate(3, 4, 2)
        half_way.post("reveal")
        self.secrets |= {"link": self.open.volunteer_path, "cookie": half_way.rater.secret, "ticket": half_way.ticket}
        fit_now(self.open)

    def export(self, folder):
        for format, (_, suffix) in GOLD_FORMATS.items():
            output_of("export", "corpus", self.corpus.name, "--format", format, "-o", folder / f"corpus{suffix}")
        for table, format in [*((table, "csv") for table in TABLES), *(("ratings", each) for each in TABLE_FORMATS)]:
            output_of("export", "ratings", OPEN, "--table", table, "--platform-ids", "-o", folder / f"{table}.{format}")
        output_of("compress", folder / "corpus.jsonl", "--system=sen", "--output", folder / "run.jsonl")
        (folder / "design.json").write_bytes(design_file(self.open))
        self.outputs = (folder / "run.jsonl").read_bytes()

    def queue_jobs(self, model):
        """One of every kind, with a run that is half done."""
        project, corpus, owner = self.project, self.corpus, self.owner
        stored = default_storage.save("systems/ours.tersely", ContentFile(model.read_bytes()))
        project.trained_systems.create(name="ours", file=stored)
        doomed = run_system(corpus, Recipe(system="sen"), name="doomed")
        start_run(corpus, Recipe(system="ours"), name="half done")
        work_once()
        start_run(corpus, Recipe(system="tree"), name="queued")
        delete_later(project, owner, doomed, "a run", {})
        text = ContentFile(b"The cat sat on the mat.\n", "cat.txt")
        start_import(store_upload(project, [text]), ImportSettings("Queued"), owner)
        outputs = store_upload(project, [ContentFile(self.outputs, "run.jsonl")], corpus=corpus)
        start_output_import(outputs, corpus, OutputSettings("outside"), owner)
        start_training(project, [corpus], "queued learned", owner)
        start_scoring(self.selection("sig"))
        start_systems(self.study("Draft", [ConditionSpec("own", "system", "sig")]), owner)
        ensure_fit(self.two_scales, Settings(), data_stamp(self.two_scales), owner)
        dealing.DEAL_AT_ONCE_DOCUMENTS = adjudication.ACCEPT_AT_ONCE_SENTENCES = 0
        dealing.deal(corpus.annotation)
        adjudication.accept_undisputed(corpus, owner, single=True)
