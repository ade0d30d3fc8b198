import random
from itertools import combinations, pairwise

import pytest

from compressor.formats import align, fit_tokens, is_spelt_by, read_records
from compressor.parsing import tokenise
from compressor.printing import print_kept, source_text


@pytest.mark.parametrize(
    ("source", "compression", "kept"),
    [
        ("Today , the cat sat .", "The cat sat.", [2, 3, 4, 5]),
        ("the old cat saw the dog", "the dog", [4, 5]),
        ("He said `` no way '' today .", "He said “no”.", [0, 1, 2, 3, 5, 7]),
        ("He said “ no ” today", "He said 'no'", [0, 1, 2, 3, 4]),
        ("We do n't really know", "We don’t know.", [0, 1, 2, 4]),
        ("We don't know", "we do n't", [0, 1]),
        ("It -LRB- sadly -RRB- fell", "It (sadly)", [0, 1, 2, 3]),
        ("They left the U.S. today", "They left the U.S. .", [0, 1, 2, 3]),
        ("They sued Acme Inc. today", "They sued Acme Inc", [0, 1, 2, 3]),
        ("It was a big error", "It was an error", [0, 1, 2, 4]),
        ("今 天 下 大 雨", "今天下雨", [0, 1, 2, 4]),
    ],
)
def test_a_deletion_aligns_whatever_its_typography(source, compression, kept):
    assert align(source.split(), compression).kept == kept


@pytest.mark.parametrize(
    ("compression", "word"),
    [("the cat slept.", "slept"), ("sat the cat", "cat"), ("there sat", "there"), ("the ca sat", "ca"), ("", "")],
)
def test_a_rewrite_is_reported_with_its_word(compression, word):
    assert align(["the", "cat", "re", "sat", "on", "the", "mat"], compression) == (None, word)


def test_the_match_has_the_fewest_runs_that_brute_force_finds():
    chance = random.Random(3)

    def runs(kept):
        return sum(right - left > 1 for left, right in pairwise(kept))

    for _ in range(300):
        source = chance.choices(["x", "y", "xy"], k=9)
        words = [word for word in source if chance.random() < 0.5] or source[:1]
        kept = align(source, " ".join(words)).kept
        exact = [picks for picks in combinations(range(9), len(words)) if [source[i] for i in picks] == words]
        assert "".join(source[index] for index in kept) == "".join(words)
        assert runs(kept) <= min(map(runs, exact))


def test_whatever_is_printed_aligns_again():
    tokens, chance = tokenise("“It isn't a well-known (or old) U.S. firm,” Ann's boss said—at 5%."), random.Random(5)
    for _ in range(300):
        kept = sorted(chance.sample(range(len(tokens)), chance.randint(2, len(tokens))))
        assert is_spelt_by(tokens, kept, source_text(tokens, kept))
        assert is_spelt_by(tokens, kept, print_kept(tokens, kept, articles=True))


def test_only_a_compound_that_is_partly_kept_is_cut_up():
    tokens = fit_tokens(tokenise("The well-known side won 3-1."), ["The well-known side won 3."])
    assert [token.text for token in tokens] == ["The", "well-known", "side", "won", "3", "-", "1", "."]
    assert source_text(tokens) == "The well-known side won 3-1."


def test_nearly_all_of_googles_training_set_aligns(shared_data):
    records = list(read_records(shared_data / "corpora/google.train.jsonl"))
    aligned = [align(fit_tokens(tokenise(row.text), row.compressions), row.compressions[0]).kept for row in records]
    assert sum(map(bool, aligned)) >= 0.99 * len(records)
