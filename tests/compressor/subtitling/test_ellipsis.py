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
        ("They were fighting and they were killed.", ["they"]),
        ("They do seem to be happy.", ["do", "to be"]),
        # Each of these would become an order, a falsehood or a riddle.
        ("I don't drink.", []),
        ("Do you not see it?", []),
        ("There was no claim.", []),
        ("We came home and they slept well.", []),
        ("He has wounded men.", []),
        ("Everyone who was paid that money is dead.", []),
        ("The dog hides when it's raining.", []),
        ("I suppose I killed him.", []),
        ("It is not clear whether he left.", []),
    ],
)
def test_what_a_viewer_supplies(text, unsaid):
    [sentence] = parse([tokenise(text)], "distilled")
    assert [" ".join(sentence.words[each.start : each.stop]) for each in understood_words(sentence)] == unsaid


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
