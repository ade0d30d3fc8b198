import numpy as np
import pytest

from compressor.parsing import tokenise
from compressor.parsing.distilled import DistilledParser
from compressor.parsing.risks import assess
from tests.compressor.sentences import NEWS, parsed
from training.risks.verdicts import Deletion, key, read_verdicts


def test_no_dev_sentence_is_trained_on_and_every_deletion_lies_in_its_sentence():
    train, dev = read_verdicts("train"), read_verdicts("dev")
    assert dev
    assert train.keys().isdisjoint(dev)
    for name, deletions in (train | dev).items():
        assert all(0 <= start < end <= int(name.split("-")[1]) and 0 <= each <= 3 for start, end, each in deletions)


def test_a_deletion_hangs_by_its_highest_word_and_not_by_a_mark_or_a_conjunction():
    sentence = parsed("We saw cats, and very old dogs.")
    assert sentence.words[Deletion(3, 8, 0).top(sentence)] == "dogs"


@pytest.mark.torch
def test_what_is_learned_is_what_the_parser_then_says():
    from training.risks.__main__ import lessons_from, stored
    from training.risks.network import fit

    sentences = list(map(tokenise, NEWS))
    lessons = lessons_from([(tokens, [Deletion(0, 1, 0), Deletion(1, 2, 3)]) for tokens in sentences])
    weights = {name: values.astype(np.float32) for name, values in stored(fit(lessons * 100)).arrays.items()}
    taught = DistilledParser(lambda sentence, states: assess(weights, sentence, states)).parse(sentences)
    assert len({key(tokens) for tokens in sentences}) == len(lessons) / 2
    assert all(each.risks[0] < 0.2 and each.risks[1] > 0.8 for each in taught if each.words[1].isalpha())
