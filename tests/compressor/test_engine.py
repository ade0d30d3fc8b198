import json
import math
import random
import subprocess
import sys

import pytest

from compressor import Budget, Compression, Compressor, Refusal, Request, TerselyError
from compressor.lm import load_topics
from compressor.paper_scorers import significance
from compressor.parsing import tokenise
from compressor.printing import print_kept
from compressor.stored import SHIPPED
from compressor.systems import SYSTEMS
from tests.compressor.sentences import NEWS, parsed

LIGHT = [name for name, system in SYSTEMS.items() if not system.extra]


@pytest.mark.parametrize("system", LIGHT)
def test_every_system_keeps_every_promise(system):
    chance = random.Random(system)
    for sentence in Compressor(system, careful=chance.random() < 0.5).score_documents([list(map(parsed, NEWS))])[0]:
        tokens = sentence.parsed.tokens
        keep, drop = chance.sample([index for index, token in enumerate(tokens) if token.text.isalpha()], 2)
        words, chars = chance.randint(1, 10), chance.randint(14, 60)
        budgets = [
            {"words": words},
            {"min_words": words},
            {"max_words": words},
            {"max_chars": chars},
            {"rate": 0.5},
            {},
        ]
        results = [sentence.compress(Budget(keep=[keep], drop=[drop], **budget)) for budget in budgets]
        assert results[0].words == words
        assert results[1].words >= words >= results[2].words
        assert len(results[3].text) <= chars
        for result in results:
            assert keep in result.kept
            assert drop not in result.kept
            assert result.text == print_kept(tokens, result.kept, articles=sentence.articles)


@pytest.mark.parametrize("system", ["lm", "mod", "sen", "sig"])
def test_the_paper_s_systems_keep_its_minimum_length(system):
    for result in next(Compressor(system).compress_documents([list(map(parsed, NEWS))])):
        assert max(5, 0.4 * len(result.tokens)) <= len(result.kept)


def test_a_budget_replaces_the_minimum_length():
    assert len(Compressor("lm").compress(NEWS[0], tokens=2).kept) == 2


def test_a_short_sentence_is_left_alone_and_says_so_unless_a_limit_is_given():
    sig = Compressor("sig")
    result = sig.compress("Prices fell sharply.")
    assert (result.text, result.note) == ("Prices fell sharply.", "Sentences under five tokens are left alone.")
    assert sig.compress("Prices fell sharply.", max_words=2).words == 2
    assert sig.compress("Prices fell sharply.", drop="sharply").text == "Prices fell."


def test_a_rate_takes_the_nearest_length_that_the_rules_allow():
    sentence = Compressor("sig", careful=True).score(NEWS[5])
    lengths = sentence.every_length()
    for tenths in range(11):
        wanted = max(1, round(tenths / 10 * len(sentence.parsed)))
        nearest = min(lengths, key=lambda length: (abs(length - wanted), -length))
        assert sentence.compress(Budget(rate=tenths / 10)) == lengths[nearest]
    assert min(lengths) > 2


def test_a_character_budget_is_used_to_the_last_character():
    sentence = Compressor("sig", careful=True).score(NEWS[3])
    by_length = sentence.every_length(unit="chars")
    assert all(len(result.text) == length for length, result in by_length.items())
    for limit in list(by_length)[::5]:
        best = max(result.score for length, result in by_length.items() if length <= limit)
        assert sentence.compress(Budget(max_chars=limit)).score == pytest.approx(best)


@pytest.mark.parametrize("solver", ["fast", "ilp"])
@pytest.mark.parametrize(
    ("text", "budget", "relaxed"),
    [
        ("(The old man left the house early.)", {}, ("brackets",)),
        ("Prices fell (by a very large amount indeed).", {}, ("min_length",)),
        ("The new prices fell (he said) in early May.", {}, ("pronoun",)),
        ("The farmers sold their cows.", {"words": 1}, ("argument",)),
    ],
)
def test_contradictions_are_relaxed_and_named(solver, text, budget, relaxed):
    assert Compressor("sen", solver=solver).compress(text, **budget).relaxed == relaxed


def test_pins_by_spelling_cover_phrases_and_clitics():
    result = Compressor("lm").compress(NEWS[6], keep=["DON'T", "unusual virus", "absent"], drop="schools", words=3)
    assert result.text.rstrip(",.") == "Don't unusual virus"


@pytest.mark.parametrize(
    ("budget", "message"),
    [
        ({"rate": 1.5}, "from 0 to 1"),
        ({"rate": math.nan}, "from 0 to 1"),
        ({"words": 0}, "at least 1"),
        ({"words": 2.5}, "whole number"),
        ({"words": 3, "rate": 0.5}, "one kind of length"),
        ({"min_words": 5, "max_words": 4}, "above the most words"),
        ({"keep": "Prices", "drop": "prices"}, "both to keep and to drop"),
        ({"keep": [0], "drop": "prices"}, "both to keep and to drop"),
        ({"keep": [9]}, "no token 9"),
        ({"drop": [0, 1, 2]}, "Every word"),
        ({"words": 4}, "has only 3"),
        ({"words": 3, "drop": [0]}, "only 2 that are not pinned"),
        ({"max_words": 1, "keep": [0, 1]}, "More words are pinned"),
        ({"max_chars": 3}, "fits in 3 characters"),
    ],
)
def test_impossible_limits_are_refused_with_their_cause(budget, message):
    with pytest.raises(TerselyError, match=message):
        Compressor("sig").compress("Prices fell sharply.", **budget)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"system": "nope"}, "The systems are: learned"),
        ({"solver": "nope"}, "no solver named"),
        ({"without": ["nope"]}, "no rule named"),
        ({"system": "lm", "lm": "nope.arpa"}, "no language model"),
        ({"system": "learned", "weight": 2}, "does not use"),
        ({"system": __file__}, "not a Tersely model"),
        ({"time_limit": 0}, "above zero"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(options, message):
    with pytest.raises(TerselyError, match=message):
        Compressor(**options)


@pytest.mark.parametrize("system", LIGHT)
def test_odd_input_never_gives_an_empty_line(system):
    odd = [
        "!",
        "...",
        "( )",
        '"',
        "a",
        "😀 😀 😀 😀 😀 😀",
        "<s> </s> <unk> a b c",
        "'s n't , , , ,",
        "שלום עולם טוב מאוד לכם .",
    ]
    for result in next(Compressor(system, careful=True).compress_documents([odd])):
        assert result.text.strip()


def test_a_batch_marks_what_it_refuses_and_goes_on():
    batch = [
        NEWS[0],
        "",
        "word " * 401,
        "x" * 10_001,
        Request(NEWS[1], Budget(words=90)),
        Request(NEWS[1], Budget(words=4)),
    ]
    [outcomes] = Compressor("sig").compress_documents([batch])
    assert [type(each) for each in outcomes] == [Compression, *[Refusal] * 4, Compression]
    assert outcomes[2].reason == "The sentence has 401 tokens; the limit is 400."
    assert outcomes[-1].words == 4


def test_text_stored_tokens_and_a_parse_give_the_same():
    compressor, stored = Compressor(), json.loads(json.dumps(tokenise(NEWS[4])))
    [tree] = compressor.parser.parse([tokenise(NEWS[4])])
    assert compressor.compress(NEWS[4]) == compressor.compress(stored) == compressor.compress(tree)


def test_running_text_is_split_and_can_share_one_budget():
    results = Compressor().compress_text(" ".join(NEWS[:3]), words=24, whole=True)
    assert (len(results), sum(result.words for result in results)) == (3, 24)


def test_significance_follows_the_paper_s_formula():
    document, topics = [parsed("Police think that farmers left."), parsed("The farmers won.")], load_topics()
    police, think, farmers, left = (topics.information(word) for word in ("police", "think", "farmers", "left"))
    assert significance(document, topics)[0] == pytest.approx([police / 2, think / 2, 0, 2 * farmers, left, 0])


def test_auxiliaries_and_copulas_are_verbs_to_the_significance_score():
    [values] = significance([parsed("It has been cold.")], load_topics())
    assert [value > 0 for value in values] == [False, True, True, False, False]


def test_careful_output_of_the_paper_s_example_has_no_stray_comma():
    text = (
        "Finally, AppleShare Printer Server, formerly a separate package, is now bundled with AppleShare File Server."
    )
    shortest = Compressor("sen", careful=True).compress(text, rate=0)
    assert shortest.text == "AppleShare Printer Server is bundled with AppleShare File Server."


def test_only_careful_output_mends_its_articles():
    text, drop = "She ate an old pear today.", ["old", "today"]
    assert Compressor("sig", careful=True).compress(text, drop=drop, rate=1).text == "She ate a pear."
    assert Compressor("sig").compress(text, drop=drop, rate=1).text == "She ate an pear."


def test_each_kept_word_says_why_it_stayed():
    sentence, budget = (
        Compressor("sig", careful=True, without=["narrowing"]).score("The mayor did not resign today."),
        Budget(keep=[1], rate=1),
    )
    reasons = sentence.explain(sentence.compress(budget).kept, budget)
    assert [reasons[index].kind for index in (1, 3, 5)] == ["pin", "rule", "score"]
    assert ("negation" in reasons[3].rules, reasons[3].needed_by) == (True, (4,))
    assert reasons[5].gain == pytest.approx(sentence.scores.of(range(7)) - sentence.scores.of([0, 1, 2, 3, 4, 6]))


def test_a_model_file_is_a_system_and_is_named_in_the_signature():
    own = Compressor(SHIPPED["tree"])
    assert own.compress(NEWS[0]) == Compressor("tree").compress(NEWS[0])
    assert json.loads(json.dumps(own.signature()))["system"].startswith("tree.tersely#")
    assert Compressor("sig", weight=2).signature()["weight"] == 2


def test_the_engine_imports_no_django_and_nothing_heavy_until_it_is_used():
    code = "import sys; from compressor import Compressor; print({'django', 'spacy', 'pulp'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
