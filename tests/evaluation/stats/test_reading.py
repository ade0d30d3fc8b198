import pytest

from compressor.errors import TerselyError
from evaluation.stats.reading import Layout, read_ratings
from evaluation.stats.settings import Settings
from tests.evaluation.stats.studies import read

HEADER = "rater,sentence,system,score\n"


def scored(*scores):
    return HEADER + "".join(f'r,{number},a,"{score}"\n' for number, score in enumerate(scores))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_finds_another_tools_columns_under_a_title(encoding):
    text = "Étude pilote\r\n\r\nWorker ID;Item;Condition;Rating\r\nw1;7;modèle;3,5\r\nw2;7;base;2\r\n"
    ratings = read(text.encode(encoding))
    assert (ratings.scores.tolist(), ratings["system"].labels()) == ([3.5, 2], ["modèle", "base"])


def test_it_reads_scores_as_people_write_them():
    ratings = read(scored("4.0", "−2", "5 - very good", "1 (poor)", "NA", "", "-99", " 3 "), missing=["-99"])
    assert (ratings.scores.tolist(), ratings.skipped) == ([4, -2, 5, 1, 3], 3)


@pytest.mark.parametrize(
    ("levels", "cells", "scores"),
    [
        (["none", "some", "all"], ["All", "none"], [3, 1]),
        (["0", "5", "10"], ["10.0", "0"], [10, 0]),
        (["3", "2", "1"], ["1", "3.0"], [3, 1]),
    ],
)
def test_levels_order_any_scale(levels, cells, scores):
    assert read(scored(*cells), levels=levels).scores.tolist() == scores


def test_rates_may_be_percentages():
    assert read("rater,item,system,score,rate\nr,1,a,3,62%\nr,2,a,3,50\n").numbers["rate"].tolist() == [0.62, 0.5]


def test_corpora_that_number_their_own_sentences_keep_them_apart():
    ratings = read("rater,item,system,score,corpus\nr,1,a,3,text\nr,1,a,3,speech\n")
    assert ratings["sentence"].names == ["speech/1", "text/1"]


@pytest.mark.parametrize(("status", "meaning"), [("timed_out", "unfinished"), ("Approved", "complete")])
def test_only_known_statuses_leave_a_rater_out(status, meaning):
    ratings = read(f"rater,item,system,score,status,excluded\nr,1,a,3,complete,TRUE\nq,1,a,3,{status},FALSE\n")
    assert ratings["status"].labels() == ["excluded", meaning]


def test_random_terms_may_use_the_files_own_headings():
    table = b"judge,item,condition,score,Doc\nr,1,a,3,d\n"
    ratings, settings = read_ratings(table, Settings(random=("judge", "condition:item", "doc")), Layout())
    assert (settings.random, ratings["doc"].names) == (("rater", "sentence:system", "doc"), ["d"])


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        (scored(3, "good"), {}, "Line 3: the score 'good' is not a number"),
        (scored("3-4"), {}, "'3-4' is not a number"),
        (scored("1e999"), {}, "not a number"),
        (scored(9), {"levels": ["1", "2"]}, "Line 2: the score '9' is not one of the levels"),
        (scored(1), {"levels": ["1", "1"]}, "different values"),
        (scored("NA"), {}, "no scores"),
        (HEADER + ",1,a,3\n", {}, "Line 2 has a score but no rater"),
        (scored(3) + "Total,,,3\n", {}, "Line 3 has a score but no sentence. If it holds totals"),
        (scored(3) + "Total,all,All,3\n", {}, "Line 3 holds totals"),
        (HEADER + "id,id,name,(1-5)\nr,1,a,3\n", {}, "Line 2: .* If the line holds units"),
        ("who,sentence,system,score\nr,1,a,3\n", {}, "With --rater, name one of these: who, sentence"),
        (scored(3), {"headings": {"rater": "system", "sentence": "system"}}, "named for two roles"),
        (HEADER + "".join(f"r,1,{number},3\n" for number in range(101)), {}, "the limit is 100"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(text, layout, message):
    with pytest.raises(TerselyError, match=message):
        read(text, **layout)
