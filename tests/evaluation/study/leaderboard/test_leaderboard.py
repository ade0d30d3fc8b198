import csv
import io

import pytest
from django.urls import reverse

from evaluation.corpora.transfer.editing import set_excluded
from evaluation.study.design.drafts import ConditionSpec, create_study
from evaluation.study.design.lifecycle import open_study
from evaluation.study.volunteers.enrolment import enrol
from evaluation.study.volunteers.trials import reveal, score
from tests.factories import make_corpus, make_gold, make_run

GOLD = [0, 2, 3, 7]


@pytest.fixture
def corpus(project):
    animals, places = ("dog", "cat", "goat"), ("gate", "barn")
    corpus = make_corpus(
        project, *([f"The tired {each} slept near the {place} ." for place in places] for each in animals)
    )
    make_gold(corpus, lambda sentence: GOLD)
    make_run(corpus, lambda sentence: [0, 1, 2, 7], name="poor")
    make_run(corpus, lambda sentence: GOLD, name="perfect")
    return corpus


def url(corpus, name="leaderboard", *arguments):
    return reverse(f"study:{name}", args=[corpus.project.slug, corpus.pk, *arguments])


@pytest.fixture
def scored(researcher_client, corpus, run_jobs):
    def score_and_show(query=""):
        researcher_client.post(url(corpus) + query)
        run_jobs()
        return researcher_client.get(url(corpus) + query)

    return score_and_show


def first_cells(page):
    return {row["name"]: row["cells"][0].text for row in page.context["standings"]}


def test_systems_are_ranked_beside_both_baselines_with_tests_and_definitions(scored):
    page = scored()
    assert [*first_cells(page).items()] == [
        ("perfect", "1.000"),
        ("first words", "0.750"),
        ("poor", "0.750"),
        ("copy", "0.667"),
    ]
    assert [*page.context["columns"]] == [
        "token_f1",
        "rate",
        "rate_gap",
        "relation_f1",
        "rouge_1",
        "rouge_2",
        "rouge_l",
    ]
    test = next(test for test in page.context["tests"] if (test["better"], test["worse"]) == ("perfect", "poor"))
    assert (test["difference"].text, test["p_values"][0]) == ("+0.250", "0.250")
    assert "F1 of the positions" in page.text


def test_fetching_starts_nothing_and_two_presses_start_one_job(researcher_client, corpus):
    assert "data-start" in researcher_client.get(url(corpus)).text
    assert not corpus.project.jobs.exists()
    researcher_client.post(url(corpus)), researcher_client.post(url(corpus))
    assert corpus.project.jobs.count() == 1


def test_scores_are_kept_until_the_data_change(researcher_client, corpus, scored):
    changes = [
        lambda: set_excluded(corpus.sentences.first(), True),
        lambda: corpus.gold_sources.get().golds.update(kept=[0, 2, 3, 4], revision=1),
        lambda: corpus.runs.first().outputs.last().delete(),
    ]
    query = "?" + "&".join(f"system={run.pk}" for run in corpus.runs.all())
    for change in changes:
        assert not scored(query).context["is_stale"]
        change()
        assert researcher_client.get(url(corpus) + query).context["is_stale"]


def test_one_rewriting_system_makes_it_bag_of_tokens_for_all(corpus, scored):
    make_run(corpus, lambda sentence: GOLD, name="copy").outputs.filter(sentence__key="d0.0").update(
        kept=None, text="It dozed."
    )
    page = scored()
    assert page.context["measure_label"] == "Bag-of-tokens F1"
    assert {row["name"]: row["deletions"] for row in page.context["standings"]}["copy (2)"] == pytest.approx(5 / 6)


def test_it_prefers_the_test_split_and_leaves_out_runs_that_do_not_cover_it(corpus, scored):
    corpus.documents.exclude(name="d0").update(split="test")
    poor = corpus.runs.get(name="poor")
    poor.outputs.filter(sentence__document__name="d1").delete()
    corpus.runs.get(name="perfect").outputs.update(seen_in_training=True)
    page = scored()
    assert (page.context["result"]["sentences"], page.context["form"].left_out) == (4, [poor])
    assert "perfect was trained on 4" in page.text
    assert first_cells(scored(f"?split=all&system={poor.pk}"))["poor"] == "0.500"


def test_adjudicated_gold_stands_for_the_others_unless_a_source_is_chosen(corpus, scored):
    settled = make_gold(corpus, lambda sentence: [0, 1, 2, 7], name="adjudicated")
    assert first_cells(scored())["poor"] == "0.875"
    corpus.gold_sources.filter(pk=settled.pk).update(kind="adjudicated")
    assert first_cells(scored())["poor"] == "1.000"
    assert first_cells(scored(f"?gold={corpus.gold_sources.get(name='gold').pk}"))["poor"] == "0.750"


def test_measures_are_correlated_with_a_studys_ratings(researcher_client, project, corpus, scored):
    conditions = [ConditionSpec(name, "run", name) for name in ("poor", "perfect")] + [
        ConditionSpec("g", "gold", "gold")
    ]
    study = create_study(project, "Pilot", corpus.sentences.all(), conditions, simulated=True)
    open_study(study)
    assert scored().context["result"]["correlations"] == []
    for _ in conditions:
        rater = enrol(study)
        for position, pk in enumerate(rater.plan, 1):
            reveal(rater, position)
            score(rater, position, {"overall": 5 if study.stimuli.get(pk=pk).condition.name == "perfect" else 2})
    assert researcher_client.get(url(corpus)).context["is_stale"]
    page = scored()
    [found] = page.context["result"]["correlations"]
    assert (found["outputs"], found["measures"][0]["pearson"]) == (12, pytest.approx(1))
    assert "simulated ratings" in page.text


def test_the_plot_and_the_table_can_be_downloaded_once_scored(researcher_client, corpus, scored):
    assert researcher_client.get(url(corpus, "leaderboard_plot", "svg")).status_code == 404
    scored()
    assert (
        "ROUGE-2 against rate"
        in researcher_client.get(url(corpus, "leaderboard_plot", "svg"), {"measure": "rouge_2"}).text
    )
    table = researcher_client.get(url(corpus, "leaderboard_download", "csv")).getvalue().decode("utf-8-sig")
    best = next(csv.DictReader(io.StringIO(table)))
    assert (best["system"], float(best["token_f1"]), float(best["rate"])) == ("perfect", 1, 0.5)
    assert corpus.project.events.get().action == "exported"


def test_without_gold_it_says_what_to_do(researcher_client, project):
    page = researcher_client.post(url(make_corpus(project, ["Dogs bark ."])), follow=True)
    assert "No gold to score against" in page.text
    assert not project.jobs.exists()
