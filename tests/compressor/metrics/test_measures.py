import json
import random
from dataclasses import asdict
from functools import cache

import pytest

from compressor.errors import TerselyError
from compressor.metrics import COPY, FIRST_WORDS, Item, Report, Rewrite, bag_of_tokens_f1, evaluate, token_f1
from compressor.metrics.overlap import rouge
from compressor.parsing import tokenise

SOURCE = tokenise("The dog chased the cat across the yard.")
GOLD = [0, 1, 2, 3, 4, 8]


@pytest.mark.parametrize(
    ("kept", "golds", "expected"),
    [([0, 1], [[0, 1]], 1), ([0], [[1]], 0), ([], [[1]], 0), ([0, 1, 2], [[0]], 0.5), ([0], [[0], [1]], 0.5)],
)
def test_token_f1_is_by_position_and_a_mean_over_golds(kept, golds, expected):
    assert token_f1(kept, golds) == expected


def test_a_bag_ignores_order_case_and_quote_style_but_counts_repeats():
    assert bag_of_tokens_f1(["cat", "``", "The", "the"], [["“", "the", "cat"]]) == pytest.approx(6 / 7)


def test_rouge_gives_the_values_of_lins_example():
    gold = ["police", "killed", "the", "gunman"]

    assert rouge(["police", "kill", "the", "gunman", "."], gold) == pytest.approx((0.75, 1 / 3, 0.75))
    assert rouge(["-LRB-", "The", "gunman", "kill", "police"], gold) == pytest.approx((0.75, 1 / 3, 0.5))


def test_rouge_l_equals_the_recursive_definition():
    @cache
    def longest(a, b):
        if not a or not b:
            return 0
        return 1 + longest(a[1:], b[1:]) if a[0] == b[0] else max(longest(a[1:], b), longest(a, b[1:]))

    chance = random.Random(0)
    for _ in range(300):
        a, b = ("".join(chance.choices("abcd", k=chance.randint(1, 12))) for _ in range(2))
        assert rouge(a, b)[2] == pytest.approx(2 * longest(a, b) / (len(a) + len(b)))


def test_the_gold_itself_is_perfect_and_both_baselines_are_always_there():
    report = evaluate([Item(SOURCE, [GOLD])], {"oracle": [GOLD]})

    perfect = dict.fromkeys(["token_f1", "relation_f1", "rouge_1", "rouge_2", "rouge_l"], [1.0])  # noqa: RUF024
    assert report.values["oracle"] == perfect | {"rate": [6 / 9], "rate_gap": [0.0]}
    assert report.values[FIRST_WORDS] == report.values["oracle"]
    assert report.values[COPY]["token_f1"] == [0.8]
    assert report.values[COPY]["relation_f1"] == [pytest.approx(10 / 13)]
    assert report.values[COPY]["rate_gap"] == [pytest.approx(1 / 3)]


def test_relation_f1_sees_who_did_what_where_a_bag_cannot():
    report = evaluate([Item(SOURCE, [GOLD])], {"swap": [Rewrite(tokenise("The cat chased the dog."))]})

    assert (report.estimate("swap").mean, report.estimate("swap", "relation_f1").mean) == (1, 0.6)


def test_one_rewrite_puts_every_system_on_bags_of_tokens():
    items, other_article = [Item(SOURCE, [[0, 4]])], {"deleter": [[3, 4]]}

    by_position = evaluate(items, other_article, relations=False)
    by_bag = evaluate(items, other_article | {"writer": [Rewrite(tokenise("A pursuit"))]}, relations=False)

    assert (by_position.estimate("deleter").mean, by_bag.estimate("deleter").mean) == (0.5, 1)
    assert by_bag.measures["token_f1"].label == "Bag-of-tokens F1"
    assert "writer rewrites" in by_bag.warnings()[0]


def test_a_gold_that_rewrites_affects_its_own_sentence_only():
    items = [Item(SOURCE, [[0, 4]]), Item(SOURCE, [Rewrite(tokenise("cat the"))])]

    report = evaluate(items, {"system": [[3, 4], [3, 4]]}, relations=False)

    assert (report.values["system"]["token_f1"], report.rewritten_golds) == ([0.5, 1], 1)


def test_a_missing_output_scores_zero_and_is_counted():
    report = evaluate([Item(SOURCE, [GOLD])] * 2, {"system": [GOLD, None]})

    assert report.values["system"]["token_f1"] == report.values["system"]["relation_f1"] == [1, 0]
    assert report.missing["system"] == 1
    assert (report.estimate("system").low, report.estimate("system").high) == (0, 1)


def test_a_report_survives_json_and_correlates_with_ratings():
    outputs = [GOLD[:size] for size in range(1, 7)]
    report = evaluate([Item(SOURCE, [GOLD])] * 6, {"system": outputs}, relations=False)
    stored = Report(**json.loads(json.dumps(asdict(report))))

    correlations = stored.correlations({("system", index): 1 + index / 2 for index in range(6)})

    assert stored == report
    assert correlations["rate"].pearson == pytest.approx(1)
    assert correlations["token_f1"].pearson < correlations["token_f1"].spearman == pytest.approx(1)


@pytest.mark.parametrize(("outputs", "cause"), [({"copy": [GOLD]}, "baseline"), ({"a": []}, "0 outputs for 1")])
def test_outputs_that_cannot_be_scored_are_refused(outputs, cause):
    with pytest.raises(TerselyError, match=cause):
        evaluate([Item(SOURCE, [GOLD])], outputs)
