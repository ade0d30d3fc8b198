"""Calls to names that 0.1.0 had but never documented, and whose code has since moved or changed shape."""

from collections import Counter
from pkgutil import resolve_name

import pytest
from django.http import QueryDict

from compressor.management.commands.score import Command as Score
from compressor.metrics.files import read_gold
from evaluation.annotation.dealing import Change, document_sizes
from evaluation.annotation.passages import passages_of
from evaluation.annotation.shares import Hand, Lot, share_out
from evaluation.corpora.models import Corpus
from evaluation.projects.forms import ProjectForm
from evaluation.study.design.stimuli import gather
from evaluation.study.exports.codebook import codebook_rows
from evaluation.study.exports.rows import check_rows, rater_rows, rating_rows
from evaluation.study.models import Study
from evaluation.study.volunteers.enrolment import Fill, NoPlaceError, check_room
from evaluation.study.volunteers.forms import read_scores
from evaluation.study.volunteers.queries import read_texts
from evaluation.study.volunteers.trials import OffScaleError, score
from tests.released import surface
from tests.released.test_programs import takes_the_same_calls
from tests.released.test_stored import OPEN_STUDY

CALLS = {
    "compressor.management.commands.score:Command.show": "self report first style",
    "evaluation.annotation.access:find_job": "project corpus_id",
    "evaluation.annotation.agreement:Rank": "sentence f1",
    "evaluation.annotation.dashboard:Standing": "annotator rate seconds counts",
    "evaluation.annotation.progress:unanswered": "annotator document_id",
    "evaluation.projects.jobs.steps:claim": "name",
    "evaluation.projects.jobs.steps:release_next_stage": "job",
    "evaluation.projects.jobs.steps:run_step": "pk watcher=",
    "evaluation.projects.jobs.worker:work_once": "",
    "evaluation.site.management.commands.demo:Command.handle": "self format once **options",
    "evaluation.study.design.forms.wording:ScoresField.clean": "self value",
    "evaluation.study.design.stimuli:answers_of": "kind source",
    "evaluation.study.leaderboard.tables:rate_plot": "result measure",
    "evaluation.study.results.context:Cell": "mean shade",
    "evaluation.study.results.forms:PlannerForm": "project query",
    "evaluation.study.volunteers.forms:read_number": "data name",
    "evaluation.study.volunteers.identity:identify": "request token",
    "evaluation.study.volunteers.queries:insert_ratings": "rows",
    "evaluation.study.volunteers.views:rater_step": "step",
    **{
        f"evaluation.study.volunteers.views:{view}": "request rater position"
        for view in ("begin", "reveal", "score", "comment")
    },
}


@pytest.mark.parametrize("name", CALLS)
def test_it_takes_the_same_calls(name):
    assert takes_the_same_calls(CALLS[name], surface.parameters(resolve_name(name)))


def test_lots_are_shared_out_into_their_hands():
    begun, new = Lot(size=3, wanted=1, hands={1: Hand(2, started=True)}), Lot(3, 1)
    share_out(lots=[begun, new], team=[1, 2], seed=0)
    assert (list(begun.hands), list(new.hands)) == ([1], [2])


def test_a_form_finds_a_free_slug(project):
    form = ProjectForm({"name": "Lab"})
    assert form.is_valid()
    assert form.free_slug() == "lab-2"


def test_the_score_command_reads_one_file(release):
    gold, options = read_gold(release / "exports/corpus.jsonl"), {"output_column": None, "join": None}
    outputs = Score().read(str(release / "exports/run.jsonl"), gold, options)
    assert len(outputs) == sum(bool(item.golds) for item in gold.items)
    assert all(outputs)


def test_the_old_calls_read_a_stored_site(restored):
    corpus, study = Corpus.objects.get(name="Demo news"), Study.objects.get(name=OPEN_STUDY)
    assert Change(1, passages_of(corpus)[0], True).document == document_sizes(corpus)[0]

    for rows in (rating_rows, check_rows, rater_rows):
        assert "participant" in next(rows(study, participants=True)).keys() - next(rows(study)).keys()
    assert {row[0] for row in codebook_rows(study)} == {"ratings", "raters", "checks", "payments"}
    shown = Counter((item.pk, condition.pk) for trials in gather(study).lists for item, condition in trials)
    assert shown == Counter(study.stimuli.exclude(item=None).values_list("item", "condition"))

    cell = study.stimuli.first()
    assert read_texts(cell.pk) == ("en", cell.original, cell.compression)
    assert read_scores(QueryDict("overall=4"), study.protocol) == {"overall": 4}
    rater = study.raters.get(participant="half-way")
    with pytest.raises(OffScaleError):
        score(rater, rater.done + 1, {"overall": 9})
    study.target_raters = 500
    check_room(study, Fill(Counter(), Counter()))
    with pytest.raises(NoPlaceError):
        check_room(study, fill=Fill(Counter({1: 500}), Counter()))
