import random
from dataclasses import replace

import numpy as np
import pytest

from compressor import Compressor
from compressor.learned.scorer import BOLDNESS, CAUTION, cautious
from compressor.objective import Scores
from compressor.parsing import parse, tokenise
from compressor.parsing.risks import places
from compressor.rules.doubts import MOST_RISK
from tests.compressor.sentences import NEWS, parsed

# A sentence, a word that readers would miss, and one that they would not. The tree calls both optional.
CASES = [
    ("He was stabbed multiple times in a quiet park.", "multiple", "quiet"),
    ("The new plan was met with fury on Monday.", "with", "on"),
    ("Police are now asking for help.", "for", "now"),
]


def distilled(text):
    return next(parse([tokenise(text)], "distilled"))


@pytest.mark.parametrize(("text", "needed", "spare"), CASES)
def test_a_needed_phrase_is_too_risky_to_go_and_a_spare_one_is_not(text, needed, spare):
    sentence = distilled(text)
    risk = dict(zip(sentence.words, sentence.risks, strict=True))
    assert risk[needed] > MOST_RISK > risk[spare]


def test_the_last_of_a_list_can_go_with_its_conjunction():
    output = Compressor().compress("Banks are used for fraud and for laundering.", drop=["laundering"])
    assert (output.text, output.relaxed) == ("Banks are used for fraud.", ())


def test_a_rate_gives_way_to_a_risk_but_a_promise_does_not():
    text = "The crowd set fire to a school."
    assert Compressor().compress(text, rate=0.5).text == text
    forced = Compressor().compress(text, max_words=4)
    assert forced.words <= 4
    assert "risk" in forced.relaxed


def test_the_places_of_a_phrase_leave_out_its_marks():
    sentence = parsed("Smith, the old mayor, resigned.")
    words = ("|", *sentence.words)
    rows = {words[row[0]]: [words[each] for each in row[1:]] for row in places(sentence)}
    assert rows["mayor"] == ["Smith", "mayor", ",", ","]
    assert rows["resigned"] == ["|", "resigned", "|", "."]


def test_a_deletion_pays_the_risk_of_its_top_word_alone():
    chance = random.Random(0)
    for sentence in map(parsed, NEWS):
        size = len(sentence)
        risks = tuple(chance.random() for _ in range(size))
        scores = cautious(
            Scores(np.full(size, BOLDNESS), np.zeros((size + 1, size + 1))), replace(sentence, risks=risks)
        )
        for top in set(range(size)) - {sentence.root}:
            gone = sentence.subtree(top)
            if gone[-1] - gone[0] + 1 == len(gone):
                kept = [index for index in range(size) if index not in gone]
                assert scores.of(kept) == pytest.approx(-CAUTION * risks[top])


def test_the_small_parser_has_no_risks_and_so_changes_no_score():
    sentence, scores = parsed(NEWS[0]), Scores([1.0], np.zeros((2, 2)))
    assert cautious(scores, sentence) is scores
