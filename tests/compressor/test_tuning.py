import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from compressor import Compressor
from compressor.management.commands import tune as command
from compressor.metrics.files import read_gold
from compressor.tuning import prepare, try_weight, tune

STORIES = Path(__file__).parents[2] / "docs" / "examples" / "three-stories.jsonl"


@pytest.fixture(scope="module")
def items():
    return read_gold(STORIES).items


def run(*arguments):
    output = io.StringIO()
    call_command(command.Command(), *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.mark.parametrize("weight", [0.4, 2.0])
def test_it_recovers_a_weight_that_made_the_gold(items, weight):
    documents = [[item.tokens for item in items[start : start + 4]] for start in (0, 4, 8)]
    made = [each.kept for done in Compressor("sig", weight=weight).compress_documents(documents) for each in done]

    tuned = tune(prepare([replace(item, golds=[kept]) for item, kept in zip(items, made, strict=True)]))

    assert tuned.loss == 0
    assert weight / 2 <= tuned.weight <= weight * 2


def test_no_weight_on_a_grid_does_better(items):
    examples = prepare(items)

    assert tune(examples).loss <= min(try_weight(examples, weight).loss for weight in (0, 0.1, 0.5, 1, 2, 4, 8, 50))


def test_a_drawn_sentence_is_scored_within_its_whole_document(items):
    whole = {each.sentence.parsed: each.sentence.scores.words for each in prepare(items, None)}

    drawn = prepare(items, 3)

    assert len(drawn) == 3
    assert all(each.sentence.scores.words == whole[each.sentence.parsed] for each in drawn)


def test_the_command_reports_the_tuned_weight_beside_the_shipped_one():
    result = json.loads(run(STORIES, "--match-gold", "--format", "json"))

    assert result["loss"] <= result["shipped"]["loss"]
    assert result["rate"] == pytest.approx(result["gold_rate"], abs=0.02)
    assert "Sentences: 5." in run(STORIES, "--sentences", 5)


def test_gold_that_only_rewrites_is_refused(tmp_path):
    (tmp_path / "gold.jsonl").write_text('{"text": "It rained all day.", "compressions": ["A wet one."]}\n')

    with pytest.raises(CommandError, match="nothing to fit"):
        run(tmp_path / "gold.jsonl")
