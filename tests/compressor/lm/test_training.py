import gzip
import io
import json
import lzma
import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from compressor.errors import TerselyError
from compressor.lm import END, START, UNKNOWN, load_model, load_topics
from compressor.lm.estimation import Settings
from compressor.lm.smoothing import discounts
from compressor.lm.training import train
from compressor.management.commands import train_lm
from compressor.tokens import Token

TEXT = "The ferry left in 1998. The ferry carried 400 passengers.\n“The passengers liked the ferry,” Mr. Ames said.\n"


def random_text(seed, words=60, sentences=250):
    chance = random.Random(seed)
    vocabulary, weights = [f"w{rank}" for rank in range(words)], [(rank + 1) ** -1.3 for rank in range(words)]
    return [chance.choices(vocabulary, weights, k=chance.randint(1, 9)) for _ in range(sentences)]


def arpa_of(text, **settings):
    arpa = io.StringIO()
    train(([Token(word) for word in sentence] for sentence in text), arpa, Settings(**settings), None)
    return arpa.getvalue()


def model_of(text, folder, **settings):
    path = folder / "model.arpa"
    path.write_text(arpa_of(text, **settings))
    return load_model(path)


def run(*arguments):
    output = io.StringIO()
    call_command(train_lm.Command(), *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.mark.parametrize("smoothing", ["kneser-ney", "good-turing"])
@pytest.mark.parametrize("unknown", ["rare", "class"])
@pytest.mark.parametrize(("cap", "bigrams", "trigrams"), [(100, 0, 0), (25, 0, 1), (25, 1, 2), (2, 0, 0)])
def test_probabilities_sum_to_one_in_every_context(tmp_path, smoothing, unknown, cap, bigrams, trigrams):
    text = random_text(cap + trigrams)
    settings = {"vocabulary": cap, "prune_bigrams": bigrams, "prune_trigrams": trigrams, "block_size": 300}
    model = model_of(text, tmp_path, smoothing=smoothing, unknown=unknown, **settings)
    words = {*model.words(word for sentence in text for word in sentence), UNKNOWN, END}
    before = [*model.words(["w0", "w1", "w2", "w7", "w20"]), UNKNOWN]

    for context in [(), (START,), *product([START, *before], before)]:
        assert sum(10 ** model.log_probability(word, *context) for word in words) == pytest.approx(1, abs=1e-5)


def textbook_kneser_ney(text):
    """Chen and Goodman's interpolated model, on dictionaries."""
    padded = [[START, *sentence, END] for sentence in text]
    trigrams = Counter(tuple(words[i : i + 3]) for words in padded for i in range(len(words) - 2))
    bigrams = Counter(trigram[1:] for trigram in trigrams) + Counter(tuple(words[:2]) for words in padded)
    unigrams = Counter(last for _, last in bigrams) + Counter([UNKNOWN])

    def probability(word, context):
        if not context:
            return unigrams[word] / unigrams.total()
        table = trigrams if len(context) == 2 else bigrams
        n = Counter(table.values())
        taken = [0, *(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3))]
        after = Counter({ngram[-1]: count for ngram, count in table.items() if ngram[:-1] == context})
        lower = probability(word, context[1:])
        freed = sum(taken[min(count, 3)] for count in after.values())
        return (after[word] - taken[min(after[word], 3)] + freed * lower) / after.total() if after else lower

    return probability


def test_kneser_ney_gives_the_textbook_probabilities(tmp_path):
    text = random_text(1)
    model, expected = model_of(text, tmp_path, block_size=200), textbook_kneser_ney(text)

    for first, second, word in product([START, "w0", "w5"], ["w0", "w3"], ["w0", "w1", "w9", END, UNKNOWN]):
        truth = math.log10(expected(word, (first, second)))
        assert model.log_probability(word, first, second) == pytest.approx(truth, abs=1e-5)


def test_good_turing_frees_the_mass_of_the_ngrams_seen_once():
    seen = np.array([0, 1000, 300, 140, 80, 52, 36])

    assert discounts("good-turing", seen) @ seen == pytest.approx(seen[1])


def test_the_model_does_not_depend_on_how_much_is_held_in_memory():
    text = random_text(2)

    assert sorted(arpa_of(text, block_size=50).splitlines()) == sorted(arpa_of(text).splitlines())


def test_pruning_leaves_out_exactly_the_rare_trigrams():
    text = random_text(3)
    padded = [[START, *sentence, END] for sentence in text]
    counts = Counter(tuple(words[i : i + 3]) for words in padded for i in range(len(words) - 2))

    assert f"ngram 3={sum(count > 1 for count in counts.values())}\n" in arpa_of(text, prune_trigrams=1)


def test_an_unknown_word_is_rare_unless_it_is_asked_to_be_a_class(tmp_path):
    for unknown, is_likelier in [("rare", False), ("class", True)]:
        (tmp_path / unknown).mkdir()
        model = model_of(random_text(4), tmp_path / unknown, vocabulary=30, unknown=unknown)

        assert (model.log_probability(UNKNOWN) > model.log_probability("w12")) == is_likelier


@pytest.mark.parametrize(
    "settings", [{"vocabulary": 0}, {"prune_bigrams": 2, "prune_trigrams": 1}, {"smoothing": "x"}, {"unknown": "x"}]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(TerselyError):
        Settings(**settings)


def test_the_command_writes_a_model_and_topic_counts(tmp_path):
    (tmp_path / "news.txt").write_text(TEXT)

    assert "in 3 sentences" in run(tmp_path / "news.txt", "-o", tmp_path / "news.arpa.gz")

    model, topics = load_model(tmp_path / "news.arpa.gz"), load_topics(tmp_path / "news.topics.json")
    assert model.words(["FERRY", "2024", "7", "``", "Mr.", "train"]) == [
        "ferry",
        "<year>",
        "<num>",
        '"',
        "mr.",
        UNKNOWN,
    ]
    assert (topics.count("Ferry"), topics.count("train")) == (3, 1)
    assert 9 <= topics.total <= 12


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gz", gzip.compress(TEXT.encode())),
        ("a.xz", lzma.compress(TEXT.encode())),
        ("a.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("a.txt", TEXT.encode("windows-1252")),
        ("a.jsonl", "\n".join(json.dumps({"text": line}) for line in TEXT.splitlines()).encode()),
    ],
    ids=["gzip", "xz", "utf-16", "windows-1252", "jsonl"],
)
def test_every_way_of_saving_the_text_gives_the_same_model(tmp_path, name, content):
    (tmp_path / "plain.txt").write_text(TEXT)
    (tmp_path / name).write_bytes(content)

    run(tmp_path / "plain.txt", "-o", tmp_path / "plain.arpa", "--no-topics")
    run(tmp_path / name, "-o", tmp_path / "other.arpa", "--no-topics")

    assert (tmp_path / "other.arpa").read_text() == (tmp_path / "plain.arpa").read_text()


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (b"", [], "empty"),
        (bytes(range(256)) * 9, [], "text"),
        (lzma.compress(TEXT.encode())[:-30], [], "damaged"),
        (TEXT.encode(), ["--prune", 9, 9], "No trigram is left"),
    ],
    ids=["empty", "binary", "cut short", "overpruned"],
)
def test_a_failure_leaves_the_earlier_model_as_it_was(tmp_path, content, flags, cause):
    (tmp_path / "in.txt").write_bytes(content)
    (tmp_path / "old.arpa").write_text("earlier")

    with pytest.raises(CommandError, match=cause):
        run(tmp_path / "in.txt", "-o", tmp_path / "old.arpa", "--no-topics", *flags)

    assert (tmp_path / "old.arpa").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "old.arpa"]


def test_it_will_not_overwrite_its_own_text(tmp_path):
    (tmp_path / "news.txt").write_text(TEXT)

    with pytest.raises(CommandError, match="overwritten"):
        run(tmp_path / "news.txt", "-o", tmp_path / "news.txt")
