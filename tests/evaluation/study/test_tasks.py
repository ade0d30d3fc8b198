"""What every task must do, and then what is particular to each."""

import html
import json
import re
from random import Random

import pytest

from compressor.errors import TerselyError
from evaluation.corpora.models import Gold, Output
from evaluation.study import preset
from evaluation.study.design import opening
from evaluation.study.design.drafts import change_design
from evaluation.study.design.files import describe, design_file, load_study
from evaluation.study.design.lifecycle import open_study
from evaluation.study.models import Rater, Rating, Study
from evaluation.study.protocol import Protocol
from evaluation.study.tasks import InvalidAnswerError, distinct
from evaluation.study.volunteers.enrolment import enrol
from evaluation.study.volunteers.trials import begin, score, trial_at
from tests.evaluation.study.studies import (
    DROPS,
    JSON,
    TASK_ROWS,
    Visitor,
    make_draft,
    make_study,
    preset_with,
    url,
    wording_data,
)
from tests.volunteer import fill_in

each_preset = pytest.mark.parametrize("name", preset.PRESETS)
MARK = {"side": "compression", "start": 0, "end": 2, "category": "Grammar", "severity": "Minor"}


def step(visitor, seed=0):
    """Send the page's form, filled in at random."""
    action, fields = fill_in(visitor.page, Random(seed))
    return visitor.post(action.split("/")[-2], **fields)


def started(project, name, count=4, **fields):
    return Visitor(make_study(project, count, preset_with(name, **fields))).start()


@each_preset
def test_a_volunteer_finishes_with_plain_forms_and_learns_no_name(project, researcher_client, name):
    study = make_study(project, 3, preset_with(name, strike=True, context=True, **TASK_ROWS[Protocol.of(name).task]))
    visitor = Visitor(study).start()
    for seed in range(5 * (1 + study.protocol.has_two_steps)):
        step(visitor, seed)
    assert "Thank you!" in visitor.page
    sent = html.unescape(" ".join(response.text for response in visitor.responses[:-1])).lower()
    assert [word for word in (*DROPS, "quokka", "gold", "accepted", "condition") if word in sent] == []
    assert (visitor.rater.rated, Rating.objects.count()) == (3, 5 * len(study.protocol.criteria))
    outputs = study.stimuli.in_bulk()
    for rating in Rating.objects.all():
        for row in study.task.rows(study.protocol, [outputs[pk] for pk in rating.stimulus_ids], rating.value):
            assert row.keys() == study.task.columns(study.protocol).keys()
    for page in ("", "design/", "cells/", "wording/", f"raters/{visitor.rater.pk}/"):
        assert researcher_client.get(url(study, page)).status_code == 200


@each_preset
def test_the_wording_form_the_preview_and_a_design_file_keep_a_preset(project, researcher_client, name):
    protocol = preset_with(name, **TASK_ROWS[Protocol.of(name).task])
    study = make_draft(project, 2, protocol)
    assert researcher_client.post(url(study, "wording/"), wording_data(protocol)).status_code == 302
    assert Study.objects.get().protocol == protocol
    page = researcher_client.post(url(study, "preview/?step=trial")).text
    for _ in range(4 * (1 + protocol.has_two_steps)):
        page = researcher_client.post(*fill_in(page, Random(1)), follow=True).text
    assert ("Thank you!" in page, Rater.objects.count()) == (True, 0)
    assert describe(study)["version"] == 2
    assert load_study(project, design_file(study), "design.json")[0].protocol == protocol


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("paper", [0, 6, True, 2.0, "3", None, [1]]),
        ("pairwise", [3, -1, True, "A", None]),
        ("best-worst", [1, {"best": 1}, {"best": 2, "worst": 2}, {"best": 1, "worst": 5}, {"best": [], "worst": 1}]),
        (
            "error-analysis",
            [
                None,
                [None],
                [MARK] * 51,
                *([MARK | change] for change in ({"end": 0}, {"end": 99}, {"start": -1}, {"side": "source"})),
                *([MARK | change] for change in ({"category": "Other"}, {"severity": ""}, {"more": 1}, {"side": []})),
            ],
        ),
    ],
)
def test_an_invalid_answer_is_refused_and_none_of_it_is_stored(project, name, values):
    rater = enrol(make_study(project, 1, preset_with(name, reveal=False)))
    begin(rater)
    for value in values:
        with pytest.raises(InvalidAnswerError):
            score(rater, 1, {"overall": value})
    assert (Rating.objects.count(), Rater.objects.get().done) == (0, 0)


@pytest.mark.parametrize("name", ["paper", "pairwise", "best-worst", "error-analysis"])
def test_a_check_tells_the_attentive_from_the_rest(project, name):
    study = make_study(project, 1, preset_with(name, reveal=False, checks=TASK_ROWS[Protocol.of(name).task]["checks"]))
    for is_attentive in (True, False):
        begin(rater := enrol(study))
        score(rater, 1, {"overall": study.task.simulate(study.protocol, trial_at(rater, 1), [0] * 4, Random(1))})
        texts = [output.compression for output in trial_at(rater, 2)]
        bad = texts.index("Left our on.") + 1
        good = bad % len(texts) + 1
        right, wrong = {
            "paper": (1, 5),
            "pairwise": (good, bad),
            "best-worst": ({"best": good, "worst": bad}, {"best": bad, "worst": good}),
            "error-analysis": ([MARK], [MARK | {"start": 2, "end": 3}]),
        }[name]
        score(rater, 2, {"overall": right if is_attentive else wrong})
        assert rater.outcome == ("complete" if is_attentive else "failed_checks")


def test_an_early_criterion_is_stored_before_the_source_is_sent_and_cannot_change(project):
    visitor = started(project, "direct-assessment")
    ticket, cell = visitor.ticket, trial_at(visitor.rater, 1)[0]
    assert (cell.compression in visitor.page, 'name="meaning"' in visitor.page) == (True, False)
    assert 'name="fluency" min="0" max="100" inputmode="numeric" required autocomplete="off" value=""' in visitor.page
    for page, fields in (("reveal", {}), ("reveal", {"fluency": 101}), ("score", {"fluency": 5, "meaning": 5})):
        assert cell.original not in visitor.post(page, **fields)
    assert (Rating.objects.count(), cell.original in visitor.post("reveal", fluency=0)) == (0, True)
    assert "first score stands" in visitor.post("reveal", ticket=ticket, fluency=90)
    visitor.post("score", fluency=90, meaning=100)
    assert dict(Rating.objects.values_list("criterion", "score")) == {"fluency": 0, "meaning": 100}
    assert (visitor.rater.lowest_score, visitor.rater.highest_score) == (0, 100)


def test_with_only_early_criteria_the_source_is_never_sent(project):
    criteria = Protocol.of("direct-assessment").own_criteria[:1]
    visitor = started(project, "direct-assessment", 1, own_criteria=criteria, strike=True, context=True)
    visitor.post("reveal")
    assert "Thank you" in visitor.post("score", fluency=3)
    assert not any(trial_at(visitor.rater, 1)[0].original in each.text for each in visitor.responses)


def test_the_options_show_neighbours_and_strike_out_only_after_the_press(project):
    visitor = started(project, "paper", 3, strike=True, context=True)
    cells = visitor.study.stimuli.filter(condition__name="zebra").order_by("item")
    first, second, third = (cell.original for cell in cells)
    assert [cell.context for cell in cells] == [["", second], [first, third], [second, ""]]
    assert all("".join(cell.words["compression"]) == cell.compression for cell in cells)
    assert ("neighbour" in visitor.page, "<del>" in visitor.page) == (True, False)
    cell = trial_at(visitor.rater, 1)[0]
    deleted = cell.original.split()[DROPS[cell.condition.name]]
    assert re.findall("<del>(.*?)</del>", visitor.post("reveal")) == [deleted]


def test_identical_outputs_never_meet(project):
    study = make_draft(project, 6, Protocol.of("pairwise"))
    for output in Output.objects.filter(run__name="yak"):
        Output.objects.filter(run__name="zebra", sentence=output.sentence).update(kept=output.kept)
    open_study(study)
    shown, left_out = study.all_trials(), study.identical_trials()
    assert (study.list_count, len(shown), len(left_out)) == (12, 6 * 10, 6)
    assert all(len(distinct(trial)) == 2 for trial in shown)
    assert re.search(r"Up to \d sentences", Visitor(study).page)
    (row,) = study.task.rows(study.protocol, left_out[0], None)
    assert ({row["first"], row["second"]}, row["winner"], row["identical"]) == ({"yak", "zebra"}, "tie", True)

    clone = load_study(project, design_file(study), "design.json")[0]
    change_design(clone, protocol_data=Protocol.of("best-worst").as_json())
    open_study(clone)
    trial = clone.all_trials()[0]
    best = next(at for at, output in enumerate(distinct(trial), 1) if output.condition.name in ("yak", "zebra"))
    rows = clone.task.rows(clone.protocol, trial, {"best": best, "worst": best % 3 + 1})
    assert {row["system"] for row in rows if row["choice"] == "best"} == {"yak", "zebra"}


def test_a_baseline_is_in_every_pair_and_a_tie_can_be_forbidden(project):
    visitor = started(project, "pairwise", baseline="wombat", ties=False)
    assert all("wombat" in {each.condition.name for each in trial} for trial in visitor.study.all_trials())
    assert (visitor.study.list_count, "About the same" in visitor.page) == (6, False)
    assert "Not saved" in visitor.post("score", overall=0)


@pytest.mark.parametrize(
    ("protocol", "conditions", "message"),
    [(preset_with("pairwise", baseline="gone"), 4, "no longer a condition"), (Protocol.of("best-worst"), 2, "three")],
)
def test_a_draft_that_its_task_cannot_deal_does_not_open(project, protocol, conditions, message):
    study = make_draft(project, 2, protocol)
    study.conditions.filter(pk__in=[each.pk for each in study.conditions.all()[conditions:]]).delete()
    with pytest.raises(TerselyError, match=message):
        open_study(study)


def test_marks_are_put_together_without_a_script_and_stored_only_on_saving(project):
    visitor = started(project, "error-analysis")
    cell, kind = trial_at(visitor.rater, 1)[0], {"category": 1, "severity": 1}

    def post(**fields):
        return visitor.post("score", mark=re.findall(r'name="mark" value="([^"]+)"', visitor.page), **fields)

    assert "Either mark an error" in post()
    assert "Answer the questions" in post(amend="add", compression=[0])
    assert 'name="compression" value="0" autocomplete="off" checked' in visitor.page
    assert "cannot be marked" in post(amend="add", source=[0], **kind)
    post(amend="add", compression=[0, 1, 5], **kind)
    assert post(amend=1).count('name="mark"') == 1
    assert ("Either mark an error" in post(none="on"), Rating.objects.count()) == (True, 0)
    (at,) = cell.words["deleted"]
    assert "Sentence 2 of 4" in post(source=[at], category=0, severity=0)
    assert "Sentence 3 of 4" in post(none="on")
    assert [rating.value for rating in Rating.objects.order_by("position")] == [
        [MARK | {"category": "Omission", "severity": "Major"}, MARK | {"side": "source", "start": at, "end": at + 1}],
        [],
    ]


def test_an_old_tabs_marks_do_not_land_on_the_next_sentence(project):
    visitor = started(project, "error-analysis")
    fields = {"ticket": visitor.ticket, "amend": "add", "compression": 0, "category": 0, "severity": 0}
    visitor.post("score", none="on")
    reply = visitor.client.post(f"{visitor.link}score/", fields, headers=JSON).json()
    assert ("first score stands" in reply["notice"], 'name="mark"' in reply["html"]) == (True, False)


def test_the_papers_wording_follows_its_scales(project, researcher_client):
    study = make_draft(project, 1)
    researcher_client.post(url(study, "wording/"), wording_data(study.protocol) | {"separate_scales": "on"})
    two = Study.objects.get().protocol
    assert ("**grammar**" in two.instructions, "Score the short version" in two.instructions) == (True, False)
    assert "score" not in json.dumps(two.examples)
    researcher_client.post(url(study, "wording/"), wording_data(two) | {"separate_scales": ""})
    assert Study.objects.get().protocol.instructions == preset.INSTRUCTIONS
    change_design(study, protocol_data=Protocol(separate_scales=True).as_json())
    open_study(study)
    assert "<strong>grammar</strong>" in Visitor(study).join()


def test_another_preset_keeps_the_researchers_consent(project, researcher_client):
    study = make_draft(project, 1, {"consent": "Ask Dr Who."})
    researcher_client.post(url(study, "wording/"), {"preset": "best-worst"})
    assert Study.objects.get().protocol == preset_with("best-worst", consent="Ask Dr Who.", screens_platforms=True)


def test_an_edit_stops_an_opening_and_what_it_had_stored_is_not_used(project, monkeypatch):
    study, store = make_draft(project, 4), opening._store

    def store_then_edit(*arguments):
        store(*arguments)
        change_design(study, block_size=2)

    with monkeypatch.context() as patch:
        patch.setattr(opening, "_store", store_then_edit)
        with pytest.raises(TerselyError, match="changed the draft just now"):
            open_study(study)
    Gold.objects.update(kept=[3], length=1)
    study.refresh_from_db()
    assert {row["compressions"]["wombat"]["text"] for row in describe(study)["sentences"]} == {"Ferry"}
    open_study(study)
    assert (study.list_count, study.stimuli.count(), study.stimuli.filter(compression="Ferry").count()) == (8, 16, 4)
