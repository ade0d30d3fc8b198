import random
from itertools import product

import pytest

from compressor import Budget, Compression, Compressor
from compressor.discourse import discourse_constraints, share_budget
from compressor.discourse.sharing import best_split
from compressor.errors import TerselyError
from compressor.parsing import parse, tokenise
from compressor.solvers import Length

STORY = [
    "The council has bought a new ferry for the island.",
    "Many people on the island praised the council after a long meeting about the ferry.",
    "They said that the fares were far too high for the island.",
]


@pytest.fixture(scope="module")
def parsed():
    return list(parse(map(tokenise, STORY)))


@pytest.fixture(scope="module")
def scored(parsed):
    return Compressor("sig").score_documents([parsed])[0]


def protected(document, rule):
    return [
        [sentence.words[each.about] for each in found if each.rule.name == rule]
        for sentence, found in zip(document, discourse_constraints(document), strict=True)
    ]


def test_the_centre_is_the_highest_ranked_noun_of_the_sentence_before_that_recurs(parsed):
    assert protected(parsed, "centre") == [[], ["council"], ["island"]]


def test_a_noun_that_runs_through_the_document_and_a_pronoun_stay(parsed):
    assert protected(parsed, "chain") == [["island"]] * 3
    assert protected(parsed, "pronoun") == [[], [], ["They"]]


def test_a_sentence_alone_has_no_centre_and_no_chain(parsed):
    assert discourse_constraints(parsed[:1]) == [[]]


def test_the_rules_change_what_a_system_keeps_and_give_way_to_a_promise():
    plain, linked = (Compressor("mod", discourse=on).compress_text(" ".join(STORY)) for on in (False, True))
    squeezed = Compressor("mod", discourse=True).compress_text(" ".join(STORY), words=1)

    assert "council" not in plain[1].text
    assert "council" in linked[1].text
    assert all("island" in each.text for each in linked)
    assert (squeezed[1].words, bool({"centre", "chain"} & set(squeezed[1].relaxed))) == (1, True)


def test_the_split_equals_brute_force():
    chance = random.Random(0)
    for _ in range(400):
        options = [
            {
                n: Compression((), (0,) * n, "", chance.uniform(-9, 4))
                for n in chance.sample(range(1, 9), chance.randint(1, 4))
            }
            for _ in range(chance.randint(1, 4))
        ]
        low = chance.randint(1, 22)
        total = chance.choice([Length([], target=low), Length([], low=low, high=low + chance.choice([0, 3]))])
        splits = [
            (sum(lengths), sum(o[n].score for o, n in zip(options, lengths, strict=True)))
            for lengths in product(*options)
        ]
        bounds = total.exactly(total.nearest(length for length, _ in splits)) if total.target else total
        fitting = [score for length, score in splits if bounds.low <= length <= bounds.high]

        chosen = best_split(options, total)

        assert (chosen is None) == (not fitting)
        if chosen:
            assert sum(each.score for each in chosen) == pytest.approx(max(fitting))
            assert bounds.low <= sum(len(each.kept) for each in chosen) <= bounds.high


@pytest.mark.parametrize("words", [7, 20, 37])
def test_a_number_of_words_is_met_exactly_and_sentences_go_only_if_they_must(scored, words):
    chosen = share_budget(scored, Budget(words=words))
    allowed = {sum(lengths) for lengths in product(*(sentence.every_length(unit="words") for sentence in scored))}

    assert sum(each.words for each in chosen) == words
    assert not any(each.relaxed for each in chosen)
    assert any(not each.kept for each in chosen) == (words not in allowed)


def test_under_a_tight_budget_the_opening_sentences_and_those_with_a_pin_stay(scored):
    opening = share_budget(scored * 10, Budget(max_words=20))
    pinned = share_budget(scored, Budget(max_chars=45, keep="fares"))

    staying = [bool(each.kept) for each in opening]
    assert staying == sorted(staying, reverse=True)
    assert 1 < sum(staying) < 5
    assert "left out whole" in opening[-1].note
    assert "fares" in pinned[2].text


@pytest.mark.parametrize("limit", [25, 40, 120])
def test_a_character_limit_counts_the_printed_document(scored, limit):
    assert len(" ".join(each.text for each in share_budget(scored, Budget(max_chars=limit)) if each.kept)) <= limit


def test_a_shared_rate_scores_at_least_as_well_as_the_same_rate_for_each_sentence(scored):
    separate = [sentence.compress(Budget(rate=0.6)) for sentence in scored]
    tokens = sum(len(each.kept) for each in separate)

    shared = share_budget(scored, Budget(rate=tokens / sum(len(sentence.parsed) for sentence in scored)))

    assert sum(len(each.kept) for each in shared) == tokens
    assert sum(each.score for each in shared) > sum(each.score for each in separate)


@pytest.mark.parametrize("rate", [0.01, 0.15])
def test_a_rate_that_leaves_no_room_for_every_sentence_keeps_the_first(scored, rate):
    assert [bool(each.kept) for each in share_budget(scored, Budget(rate=rate))] == [True, False, False]


def test_pins_hold_in_every_sentence(scored):
    first, second, third = share_budget(scored, Budget(words=15, keep=["ferry"], drop=["island"]))

    assert "ferry" in first.text.lower()
    assert "ferry" in second.text.lower()
    assert "island" not in f"{first} {second} {third}".lower()


@pytest.mark.parametrize(
    ("budget", "cause"),
    [
        (Budget(), "needs a length"),
        (Budget(words=1), "even one sentence needs at least"),
        (Budget(min_words=99), "has only 37"),
        (Budget(max_chars=4), "at least"),
    ],
)
def test_an_impossible_budget_is_explained(scored, budget, cause):
    with pytest.raises(TerselyError, match=cause):
        share_budget(scored, budget)
