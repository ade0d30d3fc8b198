import random

import pytest

from compressor.parsing import split_sentences, tokenise
from compressor.printing import source_text


def texts(tokens):
    return [token.text for token in tokens]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't pay $5.", "I ca n't pay $ 5 ."),
        ("A well-known 18-year-old left—twice.", "A well-known 18-year-old left — twice ."),
        ("``No,'' said Gov. Lee (aged 8).", "`` No , '' said Gov. Lee ( aged 8 ) ."),
        ("-LRB- AP -RRB- do n't", "-LRB- AP -RRB- do n't"),
        ("Hi 👩‍👩‍👧 🇬🇧!", "Hi 👩‍👩‍👧 🇬🇧 !"),
        ("one\u00a0two\tthree", "one two three"),
    ],
)
def test_it_tokenises_english(text, expected):
    assert texts(tokenise(text)) == expected.split(" ")


def test_pretokenized_text_keeps_its_tokens():
    assert texts(tokenise("He can't,  go .", pretokenized=True)) == ["He", "can't,", "go", "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("L'été, c'est 3,5.", "L'été , c'est 3,5 ."), ("我来了。", "我 来 了 。"), ("नमस्ते दुनिया!", "नमस्ते दुनिया !")],
)
def test_other_languages_get_plain_tokens(text, expected):
    assert texts(tokenise(text, language="xx")) == expected.split()


@pytest.mark.parametrize("language", ["en", "de"])
def test_tokens_always_spell_their_text(language):
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("ab  Z9.,'\"“”()-—/$%é我😀\u200d", k=chance.randint(1, 30)))
        assert source_text(tokenise(text, language=language)) == " ".join(text.split())


def test_a_huge_run_of_marks_stays_one_token():
    assert len(tokenise("(" * 100_000)) == 1


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Smith went to the U.S.", "He stayed."],
        ["The U.S. Senate met at 3 p.m. on Monday.", "J. A. Brown spoke."],
        ["Republicans in the U.S. Senate voted last year.", "A source in the U.K. Government said so."],
        ['She said, "Go home."', '"Why?" he asked.', "Nobody knew!"],
        ["He left (for good. Really) in May.", "No. 5 won."],
        ["it rained.", "we stayed in."],
        ["It weighs approx. five tons.", "eBay sold it."],
    ],
)
def test_it_splits_running_text(sentences):
    assert [source_text(tokens) for tokens in split_sentences(" ".join(sentences))] == sentences


def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not():
    found = split_sentences("A title\r\n\r\nThe story goes\non here.\n \n\n")
    assert [source_text(tokens) for tokens in found] == ["A title", "The story goes on here."]
