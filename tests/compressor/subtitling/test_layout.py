import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from compressor.languages import ENGLISH
from compressor.subtitling import open_subtitles
from compressor.subtitling.layout import Run, break_lines, with_tags

TEXT = "the very old dog next door barked loudly at night"
COMMON = [("<b>", "</b>"), ("<i>", "</i>"), ("<u>", "</u>")]
PAIRS = {
    "srt": [*COMMON, ("<B>", "</B>"), ("<b>", "</B>"), ("<I>", "</i>"), ('<font color="red">', "</font>")],
    "vtt": [*COMMON, ("<b.loud>", "</b>"), ("<c.blue>", "</c>"), ("<lang en>", "</lang>"), ("<00:01.500>", "")],
}
HEADS = {"srt": "1\n00:00:01,000 --> 00:00:02,000\n", "vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n"}


def file_of(raw, format="srt"):
    return open_subtitles(f"{HEADS[format]}{raw}\n".encode())


def shortened(cue, kept, longest=42):
    words = list(re.finditer(r"\w+", cue.text))
    runs = [Run(words[at][0], " ", *words[at].span()) for at in kept]
    return replace(cue, raw=with_tags(break_lines(runs, longest, ENGLISH), cue, escape=False))


def tagged(chance, format):
    """Pairs that nest or overlap, at the edges of words or inside them."""
    edges = [at for word in re.finditer(r"\w+", TEXT) for at in word.span()]
    places = chance.choice([edges, range(len(TEXT) + 1)])
    pieces = [*TEXT, ""]
    for opening, closing in chance.choices(PAIRS[format], k=chance.randint(1, 4)):
        start, end = sorted(chance.sample(places, 2))
        pieces[start], pieces[end] = opening + pieces[start], closing + pieces[end]
    return "".join(pieces)


def styles(cue, only=None):
    """For each word, the tags that are open at each letter. Every pair must close, and hold a letter."""
    tags = [(at, match[1], match[2].lower()) for at, tag in cue.tags if (match := re.match(r"<(/?)([A-Za-z]+)", tag))]
    depths = Counter()
    for _, closes, name in tags:
        depths[name] += -1 if closes else 1
        assert depths[name] >= 0, cue.raw
    assert not +depths, cue.raw

    def open_at(letter):
        before = [(closes, name) for at, closes, name in tags if at <= letter and name in (only or [name])]
        return {name for _, name in before if before.count(("", name)) > before.count(("/", name))}

    return [[open_at(letter) for letter in range(*word.span())] for word in re.finditer(r"\w+", cue.text)]


@pytest.mark.parametrize(("format", "other"), [("srt", "vtt"), ("vtt", "srt")])
def test_the_words_that_stay_keep_their_tags_and_every_tag_closes(format, other):
    chance = random.Random(17)
    for _ in range(1500):
        file = file_of(tagged(chance, format), format)
        [cue], kept = file.cues, sorted(chance.sample(range(10), chance.randint(1, 10)))
        after = shortened(cue, kept, chance.choice([20, 42]))
        for written, only in ((format, None), (other, ["b", "i", "u"])):
            [found] = open_subtitles(file.write({1: after.raw}, written).encode()).cues
            assert found.shown.split() == [TEXT.split()[at] for at in kept]
            assert styles(found) == [styles(cue, only)[at] for at in kept], (cue.raw, found.raw)
        named = {tag.strip("</>").lower()[0] for _, tag in after.tags if not tag[1].isdigit()}
        assert named == {name[0] for word in styles(after) for letter in word for name in letter}, (cue.raw, after.raw)


@pytest.mark.parametrize(
    ("raw", "kept", "written"),
    [
        ("<b>The very</B> dog", [2], "dog"),
        ("<b>The <i>very</b> old</i> dog", [3], "dog"),
        ("<b>The <i>very</i></b> dog", [0, 2], "<b>The</b> dog"),
        ("<b>The <i>very</b> old</i> dog", [0, 2], "<b>The</b> <i>old</i>"),
        ("<i>The very dog", [1, 2], "<i>very dog"),
        (r"{\an8}The <b>v</b>ery dog", [1], r"{\an8}<b>v</b>ery"),
    ],
)
def test_a_tag_stays_close_to_its_words(raw, kept, written):
    assert shortened(file_of(raw).cues[0], kept).raw == written
