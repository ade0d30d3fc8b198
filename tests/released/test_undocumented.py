"""Calls to names that 0.1.0 had but never documented, and whose code has since moved or changed shape."""

import json
from collections import Counter

import numpy as np
import pytest
from django.http import QueryDict

from compressor.management.commands.score import Command as Score
from compressor.metrics.files import read_gold
from compressor.metrics.measures import MEASURES
from compressor.objective import Scores
from compressor.solvers.problem import Length, Problem
from evaluation.annotation.agreement import annotators_of, measure_agreement, rank_disputes
from evaluation.annotation.dashboard import standings
from evaluation.annotation.dealing import Change, document_sizes
from evaluation.annotation.models import Annotator
from evaluation.annotation.passages import passages_of
from evaluation.annotation.shares import Hand, Lot, share_out
from evaluation.corpora import naming
from evaluation.corpora.models import Corpus
from evaluation.projects.forms import ProjectForm
from evaluation.stats import reading
from evaluation.stats.headline import holm
from evaluation.stats.settings import Settings
from evaluation.study.design.forms.wording import ROW_FORMS, CheckForm, WordingForm
from evaluation.study.design.options import find_options, free_name
from evaluation.study.design.stimuli import Materials, gather
from evaluation.study.exports.codebook import RATINGS, codebook_rows
from evaluation.study.exports.rows import check_rows, rater_rows, rating_rows
from evaluation.study.leaderboard import scoring
from evaluation.study.leaderboard.selection import Selection
from evaluation.study.models import Rating, Study
from evaluation.study.protocol import Protocol
from evaluation.study.results.context import outputs_of
from evaluation.study.volunteers.enrolment import Fill, NoPlaceError, check_room
from evaluation.study.volunteers.forms import read_scores
from evaluation.study.volunteers.queries import read_texts
from evaluation.study.volunteers.screens import trial_state
from evaluation.study.volunteers.trials import OffScaleError, score
from tests.released.test_stored import OPEN_STUDY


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
    assert Change(annotator=1, document=document_sizes(corpus)[0], held=True)[1] == passages_of(corpus)[0][:3]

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


def test_tuples_that_gained_fields_unpack_as_they_did():
    assert dict(MEASURES.values())["Rate"] == MEASURES["rate"].definition
    scores, clauses, length = Problem(Scores([1.0]), [], Length([1])).unscored()
    assert (scores.words, clauses, length) == ([0.0], [], Length([1]))


def test_holm_gives_an_array():
    assert (holm(np.array([0.04, 0.01, 0.03])) < 0.05).tolist() == [False, True, False]


def test_a_free_name_is_found():
    class Short:
        def __contains__(self, name):
            return len(name) < 5

    assert free_name(wanted="gold", taken=iter(["gold (2)", "gold"])) == "gold (3)"
    assert naming.free_name("gold", Short()) == "gold (2)"


def test_the_constants_describe_an_export(release):
    columns = (release / "exports/ratings.csv").read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    columns = [name for name in columns if name != "participant"]
    assert list(RATINGS)[: len(columns)] == columns
    assert all(reading.HEADINGS[role][0] in columns for role in (*reading.REQUIRED, *reading.MARKS))


def test_the_wording_forms_need_no_protocol(release):
    stored = json.loads((release / "exports/design.json").read_text())["protocol"]
    form = WordingForm(stored, initial=stored)
    assert form.is_valid()
    assert Protocol.from_json(form.cleaned_data | {name: stored[name] for name in stored.keys() & ROW_FORMS}) == (
        Protocol.from_json(stored)
    )
    assert list(WordingForm(stored | {"failures_allowed": ""}).errors) == ["failures_allowed"]

    check = CheckForm({"original": "It is not.", "compression": "It is.", "accepted": "2, 1"})
    assert check.is_valid()
    assert [check.cleaned_data[name] for name in CheckForm.base_fields] == ["It is not.", "It is.", [1, 2]]


def test_a_trial_s_state_holds_the_compression_back():
    protocol, texts = Protocol(practice=[{"original": "a b", "compression": "a"}]), ("en", "Long one.", "One.")
    shown = {"ticket": "t", "total": 5, "language": "en", "original": "Long one."}
    first, second = trial_state(protocol, "t", 0, 5, texts, False), trial_state(protocol, "t", 1, 5, texts, True)
    assert first == shown | {"heading": "Practice 1 of 1", "done": 0, "compression": None}
    assert second == shown | {"heading": "Sentence 1 of 4", "done": 1, "compression": "One."}


def test_agreement_gives_the_figures_of_each_pair(restored):
    annotators = list(Annotator.objects.all())
    assert [annotator for annotator, _, _, _ in standings(annotators)] == annotators
    corpus = annotators[0].job.corpus
    assert dict(rank_disputes(corpus))
    pairs = measure_agreement(annotators_of(corpus).values_list("pk", flat=True)).pairs
    assert pairs
    assert dict(pairs) == {pair: measure_agreement(pair).overall for pair in pairs}
    assert (0, 0) not in pairs


def test_materials_give_and_take_stimuli(restored):
    study = Study.objects.get(name=OPEN_STUDY)
    gathered = gather(study)
    first, last, cells = gathered.conditions[0], gathered.conditions[-1], dict(gathered.cells)
    del cells[gathered.items[0].pk, first.pk]
    own = Materials(study, gathered.items, gathered.conditions, cells=cells)
    assert (own.missing(first), own.missing(last)) == (own.items[:1], [])
    assert own.column(last) == gathered.column(last) == list(last.stimuli.order_by("item"))
    assert own.mean_rate(last) == gathered.mean_rate(last)
    assert [each.kind for each in own.fillers] == list(study.stimuli.filter(item=None).values_list("kind", flat=True))


def test_a_sentence_s_outputs_come_with_their_scores(restored):
    rating = Rating.objects.analysed().filter(stimulus__study__name=OPEN_STUDY).first()
    item = rating.stimulus.item
    outputs = outputs_of(item, Settings(criterion=rating.criterion))
    assert {each["cell"] for each in outputs} == set(item.stimuli.all())
    assert [each["mean"] for each in outputs] == sorted((each["mean"] for each in outputs), reverse=True)
    [own] = [each for each in outputs if rating in each["ratings"]]
    scores = Rating.objects.analysed().filter(stimulus=rating.stimulus).values_list("score", flat=True)
    assert (own["cell"], own["mean"]) == (rating.stimulus, pytest.approx(np.mean(scores)))
    assert own["counts"] == [list(scores).count(point) for point in item.study.protocol.scale]


def test_a_selection_of_runs_is_scored(restored):
    corpus = Corpus.objects.get(name="Demo news")
    run = corpus.runs.visible().first()
    assert ("run", run.name, run.name) in find_options(corpus.project, [corpus])
    selection = Selection(corpus, "", None, [run.pk])
    assert selection.runs().get() == run
    assert scoring.score(selection, lambda: None)["trained_on"].keys() == {run.name}
