import json
import lzma

import pytest

from compressor.errors import TerselyError
from compressor.lm import UNKNOWN, load_model, load_topics, normalise
from compressor.lm.model import DEFAULT_MODEL

UNIGRAMS = ["-2\t<unk>\t0", "-99\t<s>\t-0.1", "-1\t</s>\t0", "-0.5\tRain\t-0.2", "-0.6\tFELL\t-0.3"]
BIGRAMS = ["-0.3\t<s> Rain\t-0.1", "-0.4\tRain FELL\t-0.1", "-0.5\tFELL </s>\t0"]
TRIGRAMS = ["-0.2\t<s> Rain FELL\t-0.1", "-0.25\tRain FELL </s>\t0"]


def arpa(*orders):
    orders = [*orders[:-1], [line.rpartition("\t")[0] for line in orders[-1]]]
    counts = "".join(f"ngram {order}={len(lines)}\n" for order, lines in enumerate(orders, 1))
    sections = "".join(f"\n\\{order}-grams:\n" + "\n".join(lines) + "\n" for order, lines in enumerate(orders, 1))
    return f"\\data\\\n{counts}{sections}\n\\end\\\n".encode()


def saved(folder, content):
    (folder / "file").write_bytes(content)
    return folder / "file"


@pytest.mark.parametrize(
    ("tokens", "word"),
    [
        (["The", "THE", "ｔｈｅ"], "the"),
        (["``", "''", "“", "”", '"'], '"'),
        (["-LRB-", "(", "["], "("),
        (["n’t", "N'T"], "n't"),
        (["7", "1,200", "3.5", "10:30", "1\\/2"], "<num>"),
        (["1974", "2026"], "<year>"),
        (["—", "--"], "--"),
        (["<s>", "</S>", "a b", "a\0", ""], UNKNOWN),
    ],
)
def test_spellings_of_one_word_are_normalised_alike(tokens, word):
    assert {normalise(token) for token in [*tokens, word]} == {word}


def test_the_shipped_model_is_small_and_prefers_english():
    model = load_model()
    words = model.words(["He", "said", "that", "the", "talks", "would", "resume", "in", "1999", "."])

    assert DEFAULT_MODEL.stat().st_size <= 25_000_000
    assert model.sentence_score(words) == pytest.approx(model.kenlm.score(" ".join(words)), abs=1e-4)
    assert model.sentence_score(words) > model.sentence_score(words[::-1]) + 10


def test_the_shipped_counts_make_rare_words_more_significant():
    topics = load_topics()

    assert 0 < topics.information("said") < topics.information("Ferry") < topics.information("zzyzzx")


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        lzma.compress,
        lambda plain: plain.replace(b"\t", b"  "),
        lambda plain: b"Made by a toolkit. The marker is \\data\\\n\n" + plain,
        lambda plain: plain.decode().replace("\n", "\r\n").encode("utf-8-sig"),
    ],
    ids=["plain", "xz", "spaces", "preamble", "windows"],
)
def test_an_outside_model_loads_silently_and_is_asked_in_its_own_case(tmp_path, capfd, pack):
    model = load_model(saved(tmp_path, pack(arpa(UNIGRAMS, BIGRAMS, TRIGRAMS))))

    assert model.words(["Rain", "fell", "<s>", "hard"]) == ["Rain", "FELL", UNKNOWN, UNKNOWN]
    assert model.sentence_score(["Rain", "FELL"]) == pytest.approx(-0.3 - 0.2 - 0.25)
    assert capfd.readouterr() == ("", "")


def test_above_order_three_the_context_is_cut_to_two_words(tmp_path):
    path = saved(tmp_path, arpa(UNIGRAMS, BIGRAMS, TRIGRAMS, ["-0.01\t<s> Rain FELL </s>\t0"]))

    with pytest.warns(UserWarning, match="only two words of context"):
        model = load_model(path)

    assert model.sentence_score(["Rain", "FELL"]) == pytest.approx(-0.3 - 0.2 - 0.25)


def test_a_model_with_no_unknown_word_gets_our_warning_and_not_kenlms(tmp_path, capfd):
    with pytest.warns(UserWarning, match="has no <unk>"):
        load_model(saved(tmp_path, arpa(UNIGRAMS[1:], BIGRAMS)))

    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "neither an ARPA"),
        (b"Just some words.", "neither an ARPA"),
        (arpa(UNIGRAMS, BIGRAMS)[:-30], "could not read"),
        (arpa(UNIGRAMS), "at least a bigram"),
        (lzma.compress(arpa(UNIGRAMS, BIGRAMS))[:-20], "cut short"),
        (DEFAULT_MODEL.read_bytes()[:5000], "could not read"),
    ],
    ids=["empty", "text", "short arpa", "unigrams", "short xz", "short binary"],
)
def test_a_bad_model_gets_one_line_that_names_the_cause(tmp_path, content, cause):
    with pytest.raises(TerselyError, match=cause) as refusal:
        load_model(saved(tmp_path, content))

    assert "\n" not in str(refusal.value)
    assert ".cc:" not in str(refusal.value)


@pytest.mark.parametrize("load", [load_model, load_topics])
def test_a_missing_file_is_named(tmp_path, load):
    with pytest.raises(TerselyError, match="nowhere"):
        load(tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ([1], "not a file of topic counts"),
        ({"format": "tersely-topics", "version": 9}, "version 9"),
        ({"format": "tersely-topics", "version": 1, "total": 5, "words": {"0": "a"}}, "damaged"),
    ],
)
def test_bad_topic_counts_are_refused(tmp_path, stored, cause):
    with pytest.raises(TerselyError, match=cause):
        load_topics(saved(tmp_path, json.dumps(stored).encode()))
