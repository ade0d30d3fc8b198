import csv
import io
import json
from pathlib import Path

import pytest
from django.core.management import CommandError

from tests.compressor.metrics import scoring
from tests.compressor.metrics.scoring import run

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
GOLD, OUTSIDE = EXAMPLES / "three-stories.jsonl", EXAMPLES / "three-stories.outside.txt"
ROWS = [json.loads(line) for line in GOLD.read_text().splitlines()]


def figures(*arguments):
    return scoring.figures(*arguments, "--no-relations")


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_json_gives_the_first_systems_figures_at_the_top():
    result = json.loads(run(GOLD, OUTSIDE, "--name", "theirs", "--format", "json")[0])

    assert list(result["systems"]) == ["theirs", "first words", "copy"]
    assert 0 < result["relation_f1"] < result["token_f1"] == result["systems"]["theirs"]["token_f1"] < 1
    assert result["rate_gap"] == pytest.approx(result["rate"] - result["gold_rate"])
    assert (result["sentences"], result["documents"], len(result["comparisons"])) == (12, 3, 12)


def test_text_shows_the_baselines_the_definitions_and_the_signature():
    text, warnings = run(GOLD, OUTSIDE)

    assert all(part in text for part in ["outside - first words", "\ncopy ", "Relation F1: F1 of", "f1:position"])
    assert warnings == ""


def test_csv_has_a_row_for_each_system():
    rows = list(csv.DictReader(io.StringIO(run(GOLD, OUTSIDE, "--format", "csv", "--no-relations")[0])))

    assert [row["system"] for row in rows] == ["three-stories.outside", "first words", "copy"]
    assert float(rows[2]["rate"]) == 1


def test_outputs_meet_their_sentences_by_id_in_any_order(tmp_path):
    rows = [{"id": row["id"], "output": row["compressions"][0].upper()} for row in ROWS[:0:-1]]

    result, warnings = figures(GOLD, jsonl(tmp_path / "out.jsonl", [*rows, {"id": "stray", "output": "Hello."}]))

    assert (result["token_f1"], result["missing"]) == (pytest.approx(11 / 12), 1)
    assert "'stray'" in warnings
    assert "no output from out" in warnings


def test_a_systems_own_positions_are_used_when_it_counts_the_same_tokens(tmp_path):
    gold = jsonl(tmp_path / "gold.jsonl", [{"text": "go on go on", "compressions": ["go on"]}])
    row = {"tokens": ["go", "on", "go", "on"], "kept": [2, 3], "compression": "Go on"}

    assert figures(gold, jsonl(tmp_path / "same.jsonl", [row]))[0]["token_f1"] == 0
    assert figures(gold, jsonl(tmp_path / "other.jsonl", [row | {"kept": [7, 8]}]))[0]["token_f1"] == 1


def test_outputs_whose_ids_are_off_by_one_are_refused(tmp_path):
    gold = jsonl(tmp_path / "gold.jsonl", [row | {"id": number} for number, row in enumerate(ROWS)])
    rows = [{"id": number, "tokens": row["text"].split(), "kept": [0]} for number, row in enumerate(ROWS, 1)]
    outputs = jsonl(tmp_path / "out.jsonl", [row | {"compression": row["tokens"][0]} for row in rows])

    with pytest.raises(CommandError, match=r"line 1: .*another sentence"):
        figures(gold, outputs)
    assert figures(gold, outputs, "--join", "line")[0]["missing"] == 0


def test_the_interval_of_a_rate_stays_possible(tmp_path):
    gold = jsonl(tmp_path / "gold.jsonl", [{"text": "a b c d", "compressions": ["a"]}] * 2)
    (tmp_path / "out.txt").write_text("a\na b c d\n")

    assert figures(gold, tmp_path / "out.txt")[0]["intervals"]["rate"] == [0, 1]


def test_rows_without_gold_keep_their_line_but_are_not_scored(tmp_path):
    gold = jsonl(tmp_path / "gold.jsonl", [ROWS[0] | {"compressions": []}, ROWS[1]])
    (tmp_path / "out.txt").write_text(f"Anything at all.\n{ROWS[1]['compressions'][0]}\n")

    result, warnings = figures(gold, tmp_path / "out.txt")

    assert (result["sentences"], result["token_f1"], result["bag_of_tokens"]) == (1, 1, False)
    assert "no gold" in warnings


def test_a_rewriting_system_is_announced(tmp_path):
    (tmp_path / "llm.txt").write_text(OUTSIDE.read_text().replace("close", "shut"))

    result, warnings = figures(GOLD, OUTSIDE, tmp_path / "llm.txt")

    assert result["bag_of_tokens"]
    assert "llm rewrites" in warnings


def test_bad_input_is_named(tmp_path):
    (tmp_path / "short.txt").write_text("One line.\n")
    (tmp_path / "broken.jsonl").write_text(json.dumps(ROWS[0]) + "\n{oops\n")

    for arguments, cause in [
        ((GOLD, tmp_path / "short.txt"), "for 12 sentences"),
        ((OUTSIDE, OUTSIDE), "no gold compressions"),
        ((tmp_path / "broken.jsonl", OUTSIDE), "line 2"),
        ((GOLD, OUTSIDE, OUTSIDE), "name of its own"),
    ]:
        with pytest.raises(CommandError, match=cause):
            run(*arguments)


def test_slahans_released_output_scores_what_is_known_for_it(shared_data):
    gold, output = shared_data / "corpora/google.test.jsonl", shared_data / "peer-outputs/google.test.slahan.txt"

    assert figures(gold, output, "--pretokenized")[0]["token_f1"] == pytest.approx(0.842, abs=0.001)
