import random

import pytest

from compressor.parsing import parse, tokenise
from compressor.subtitling.ellipsis import understood_words
from tests.compressor.subtitling.test_subtitles import fit, srt


@pytest.mark.parametrize(
    ("text", "unsaid"),
    [
        ("But there's been no claim.", ["there 's been"]),
        ("That's right.", ["That 's"]),
        ("I don't remember.", ["I"]),
        ("Have you heard the news?", ["Have you"]),
        ("It took many, many years.", ["many ,"]),
        ("He assured me that he was well.", ["that"]),
        ("We sold the sites that are in Leeds.", ["that are"]),
        ("We came home and we slept well.", ["we"]),
        ("They do seem to be happy.", ["do", "to be"]),
        ("We toured the towns that had been hit by floods.", ["that had been"]),
        ("The glass may break if it is cooled too quickly.", ["it is"]),
        ("They have fought hard and they have won.", ["they have"]),
        ("The talks have produced a deal.", ["have"]),
        ("I hope it works.", ["I"]),
        ("Is there any news?", ["Is there"]),
        ("That is the reason why he left.", ["the reason"]),
        ("It will help to cut costs.", ["to"]),
        # Each of these would become an order, a falsehood or a riddle.
        ("I don't drink.", []),
        ("Do you not see it?", []),
        ("There was no claim.", []),
        ("We came home and they slept well.", []),
        ("We toured the towns that could be hit by floods.", []),
        ("The update erased the files when it was installed.", []),
        ("She has signed the form and given it back.", []),
        ("She has taken the form.", []),
        ("He has owned the farm since May.", []),
        ("He's asked to leave.", []),
        ("If he had signed the form, he would know.", []),
        ("It is not clear whether he left.", []),
    ],
)
def test_what_a_viewer_supplies(text, unsaid):
    [sentence] = parse([tokenise(text)], "distilled")
    assert [" ".join(sentence.words[each.start : each.stop]) for each in understood_words(sentence)] == unsaid


def test_word_salad_gives_spans_inside_the_sentence():
    chance = random.Random(0)
    words = [token.text for token in tokenise("it they we that who is are has have been and if when made cars in , .")]
    salads = [" ".join(chance.choices(words, k=chance.randint(1, 9))) for _ in range(400)]
    sentences = parse(map(tokenise, salads), "distilled")
    spans = [(each, len(sentence)) for sentence in sentences for each in understood_words(sentence)]
    assert spans
    assert all(0 <= each.start < each.stop <= size for each, size in spans)


def test_words_are_left_unsaid_only_where_nothing_else_fits_and_no_pin_forbids():
    text = "Have you heard the news?"
    roomy, tight = fit(srt((2, text), (1, text))).cues
    assert (roomy.after.shown, tight.after.shown, tight.relaxed) == (text, "Heard the news?", ["ellipsis"])
    [pinned] = fit(srt((1, text)), keep=["you"]).cues
    assert "you" in pinned.after.shown
    assert pinned.still_over


def test_a_doubtful_cue_is_listed_and_one_that_would_be_garbled_stays_too_fast(compress):
    shown = compress(srt((1.2, "The crowd set fire to a school."), (1.1, "The plan was met with fury.")), name="a.srt")
    assert "Check cue 1 " in shown.err
    assert "Cue 2 at" in shown.err
    assert "with fury" in shown.out
