"""Parallel files, other languages, the training overlap, and scores out and in."""

import csv
import json
from pathlib import Path

import pytest
from django.core.management import CommandError

from compressor import stored
from compressor.stored import StoredModel, fingerprints, save_model
from tests.compressor.metrics.scoring import figures, run

CASES = Path(__file__).with_name("cases")
GOLD, OUTPUT = CASES / "batch.gold.jsonl", CASES / "system.out"
ROWS = [json.loads(line) for line in GOLD.read_text().splitlines()]


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("".join((json.dumps(x) if isinstance(x, dict) else x) + "\n" for x in lines))
        return tmp_path / name

    return write


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "arguments",
    [
        (CASES / "test.ref", OUTPUT, "--source", CASES / "test.src"),
        (GOLD, CASES / "batch.outputs.jsonl"),
        (GOLD, CASES / "export-plus-column.csv", "--output-column", "GPT-4"),
    ],
)
def test_the_same_outputs_score_the_same_however_they_come(arguments):
    result = figures(*arguments, "--name", "system")[0]

    assert result == figures(GOLD, OUTPUT)[0]
    assert result["token_f1"] == pytest.approx((10 / 16 + 10 / 12 + 16 / 17) / 3)


def test_an_export_with_a_column_added_is_never_scored_as_its_own_gold():
    with pytest.raises(CommandError, match=r"--output-column.*GPT-4"):
        run(GOLD, CASES / "export-plus-column.csv")


def test_it_says_which_column_it_scores():
    assert "scoring the column 'GPT-4'" in run(GOLD, CASES / "export-plus-column.csv", "--output-column", "gpt 4")[1]


def test_columns_that_might_be_gold_are_named(write):
    gold = write("gold.csv", "text,Maria", "The old mill will reopen in June.,The mill will reopen.")
    with pytest.raises(CommandError, match=r"look like compressions: Maria\. Name each .* --compression-column"):
        run(gold, write("out.txt", "The mill will reopen."))


def test_unmarked_japanese_is_told_that_no_figure_holds(write):
    gold = write("gold.csv", "text,gold", "知事は笑顔で述べた。,知事は述べた。")
    output = write("out.txt", "笑顔で述べた。")
    assert "every figure, may be wrong until you give its language" in run(gold, output)[1]
    assert run(gold, output, "--language=ja")[1].count("may be wrong") == 0


def test_parallel_files_may_have_several_golds():
    result = figures(CASES / "test.ref", OUTPUT, "--source", CASES / "test.src", "--more-gold", OUTPUT)[0]

    assert result["token_f1"] == pytest.approx((figures(GOLD, OUTPUT)[0]["token_f1"] + 1) / 2)


def test_another_language_never_meets_the_english_parser(write):
    row = json.loads((CASES / "spanish.jsonl").read_text())
    unmarked = write("gold.jsonl", {"text": row["text"], "compressions": row["compressions"]})

    for gold in [(CASES / "spanish.jsonl",), (unmarked, "--language=es"), (unmarked,)]:
        result, warnings = figures(gold[0], CASES / "spanish.out.txt", *gold[1:])
        assert {"relation_f1", "meaning_faults"}.isdisjoint(result)
        assert result["token_f1"] == pytest.approx(12 / 13)
        assert "English" in warnings


def test_rouge_keeps_a_word_with_its_vowel_signs():
    result = figures(CASES / "hindi.jsonl", CASES / "hindi.out.txt")[0]

    assert (result["rouge_1"], result["systems"]["copy"]["rouge_1"]) == (pytest.approx(2 / 3), 0.75)


def test_meaning_faults_are_a_share_of_the_deletions_and_each_is_named(write, tmp_path):
    row = {"text": "The mayor did not resign, police said.", "compressions": ["The mayor did not resign."]}
    outputs = write("out.txt", "The mayor did resign.", "The mayor did not resign.", "The mayor refused.", "")

    result, warnings = figures(write("gold.jsonl", *[row] * 4), outputs, "--per-sentence", tmp_path / "each.csv")

    rows = read_csv(tmp_path / "each.csv")[:4]
    assert (result["meaning_faults"], result["systems"]["copy"]["meaning_faults"]) == (0.5, 0)
    assert [row["meaning_faults"] for row in rows] == ["1.0", "0.0", "", ""]
    assert "drops “not”" in rows[0]["faults"]
    assert "no Meaning faults score, which its mean leaves out: 1." in warnings
    assert result["novel_words"] == pytest.approx(1 / 9)


def test_both_kinds_of_token_f1_are_given_whichever_the_old_name_holds(write):
    gold = write("gold.jsonl", {"text": "The dog chased the cat.", "compressions": ["The dog chased."]})
    deleter, writer = write("deleter.txt", "chased the cat."), write("writer.txt", "chased The dog.")

    alone, beside = figures(gold, deleter)[0], figures(gold, deleter, writer)[0]

    assert [alone[name] for name in ("token_f1", "position_f1", "bag_of_tokens_f1")] == [0.5, 0.5, 0.75]
    assert [beside[name] for name in ("token_f1", "position_f1", "bag_of_tokens_f1")] == [0.75, 0.5, 0.75]
    assert [beside["systems"]["writer"][name] for name in ("position_f1", "bag_of_tokens_f1")] == [0.75, 1]


def test_sentences_from_training_are_warned_of_marked_and_left_out_on_request(monkeypatch, tmp_path, write):
    save_model(StoredModel("learned", {}, {}, fingerprints([ROWS[0]["text"]])), tmp_path / "model")
    monkeypatch.setitem(stored.SHIPPED, "learned", tmp_path / "model")

    result, warnings = figures(GOLD, OUTPUT, "--per-sentence", tmp_path / "each.csv")
    unseen = figures(GOLD, OUTPUT, "--unseen-only")[0]

    assert (result["seen_in_training"], "1 of the 3 sentences" in warnings) == (1, True)
    assert [row["seen_in_training"] for row in read_csv(tmp_path / "each.csv")[:3]] == ["TRUE", "FALSE", "FALSE"]
    assert (unseen["sentences"], unseen["token_f1"]) == (2, pytest.approx((10 / 12 + 16 / 17) / 2))
    assert unseen["signature"].endswith("sentences:unseen")

    # A file's own marks say what its system saw.
    marked = [{"id": row["id"], "output": row["text"], "seen_in_training": False} for row in ROWS]
    assert "Warning" not in figures(GOLD, write("sig.jsonl", *marked))[1]
    with pytest.raises(CommandError, match="leaves none"):
        run(GOLD, write("all.jsonl", *(row | {"seen_in_training": True} for row in marked)), "--unseen-only")


def test_every_sentences_scores_go_out_and_come_back_with_a_column_added(tmp_path, write):
    before = figures(GOLD, OUTPUT, "--per-sentence", tmp_path / "each.jsonl")[0]
    rows = [json.loads(line) for line in (tmp_path / "each.jsonl").read_text().splitlines()]
    assert sum(row["rouge_2"] for row in rows if row["system"] == "system") / 3 == pytest.approx(before["rouge_2"])

    added = write("added.jsonl", *(row | {"chars": len(row["output"]), "bertscore": 0.5} for row in rows[::-1]))
    after = figures(GOLD, OUTPUT, "--scores", added, "--lower-is-better", "chars")[0]

    assert after.keys() - before.keys() == {"chars", "bertscore (outside)"}
    assert (after["chars"], after["systems"]["copy"]["chars"]) == (pytest.approx(95 / 3), pytest.approx(175 / 3))
    assert "Lower is better" in after["definitions"]["chars"]


@pytest.mark.parametrize(
    "lines",
    [
        ("0.1", "0.2", "0.6"),
        ("id;lens", "s2;0,6", "s0;0,1", "s1;0,2"),
        (",id,system,lens", "0,s0,system,.1", "1,s1,system,.2", "2,s2,system,.6", "3,s2,other,9"),
        ("id,System", "s0,0.1", "s1,NA", "s2,0.5", "s9,7"),
    ],
)
def test_outside_scores_are_read_in_the_usual_layouts(write, lines):
    scores = write("lens.csv", *lines)
    result = figures(GOLD, OUTPUT, "--no-relations", "--no-faults", "--scores", scores)[0]

    assert (result["lens"], result["systems"]["copy"]["lens"]) == (pytest.approx(0.3), None)
    assert "meaning_faults" not in result
    assert "0.300" in run(GOLD, OUTPUT, "--no-relations", "--no-faults", "--scores", scores)[0]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("id,lens", "s0,1", "s1,high", "s2,3"), "line 3: the lens score 'high'"),
        (("id,lens", "s0,1", "s0,2"), "on line 2 too"),
        (("id,lens", "x,1"), "has a sentence's id"),
        (("id,system,lens", "s0,other,1"), "No system in"),
        (("lens", "1", "2"), "2 scores of system for 3"),
        (("id,token_f1", "s0,1"), "no column of plain numbers"),
    ],
)
def test_scores_that_do_not_fit_are_refused(write, lines, cause):
    with pytest.raises(CommandError, match=cause):
        run(GOLD, OUTPUT, "--scores", write("lens.csv", *lines))


def test_bad_options_are_refused_before_any_work(write):
    own = write("own.txt", *OUTPUT.read_text().splitlines())
    for option, cause in [(("--measure", "bleu"), "You can add: rouge-score"), (("--per-sentence", own), "the inputs")]:
        with pytest.raises(CommandError, match=cause):
            run(GOLD, own, *option)
