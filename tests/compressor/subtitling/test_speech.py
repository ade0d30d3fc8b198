import json

import pytest
from django.core.management.base import CommandError

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, read_records
from compressor.formats.subtitles.turns import turns_of
from tests.compressor.subtitling.test_subtitles import fit, read, srt

SPANISH = (
    "WEBVTT\nKind: captions\nLanguage: es\n\n00:01.000 --> 00:03.000\nEl presidente viajó a Italia ayer muy temprano.\n"
)
JAPANESE = srt((2, "東京都は15日、新しい図書館を\n来年4月に"), (2, "開館すると発表した。"))
ROLLING = """WEBVTT

00:00.000 --> 00:02.000
\x20
so<00:00:00.300><c> today</c><00:00:00.600><c> we</c>

00:02.000 --> 00:02.010
so today we
\x20

00:02.010 --> 00:04.000
so today we
talk<00:00:02.300><c> about</c>
"""


def timed(*cues):
    """Each cue is the seconds at which it starts and ends, and its text."""
    return "WEBVTT\n" + "".join(f"\n00:{start:06.3f} --> 00:{end:06.3f}\n{text}\n" for start, end, text in cues)


def sentences(text, language=""):
    return [record.text for record in read_records(text.encode(), ReadOptions(language=language))]


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("Narrator:\nThe king died.", [("Narrator:", "The king died.")]),
        ("Narrator:", [("Narrator:", "")]),
        (">> Reporter: the mayor left.\n>> Thanks.", [(">> Reporter:", "the mayor left."), (">>", "Thanks.")]),
        ("- Tom: Come!\n- Mary: Leave him.", [("- Tom:", "Come!"), ("- Mary:", "Leave him.")]),
        ("Tom: Come here\nMary: No", [("Tom:", "Come here"), ("Mary:", "No")]),
        ("Who is it?\n[sighs] Man 2: Me.", [("", "Who is it?"), ("[sighs] Man 2:", "Me.")]),
        ("Dr. Smith: He left.", [("Dr. Smith:", "He left.")]),
        ("Élodie O'Neill-Roy (on TV): He left.", [("Élodie O'Neill-Roy (on TV):", "He left.")]),
        ("Dr. Jean de la Cruz: He left.", [("Dr. Jean de la Cruz:", "He left.")]),
        ("# La la #\nStop that.", [("", "# La la #"), ("", "Stop that.")]),
        ("JOSÉ: he left.", [("JOSÉ:", "he left.")]),
        ("Jose\u0301\xa0Luis: He left.", [("José Luis:", "He left.")]),
        ("(Anna) He left.", [("(Anna)", "He left.")]),
        ("To the shop\non the corner. - Did you?", [("", "To the shop on the corner."), ("-", "Did you?")]),
        ('- "Go!" – Mary: No.', [("-", '"Go!"'), ("– Mary:", "No.")]),
        ("♪ La la ♪\nStop that.", [("", "♪ La la ♪"), ("", "Stop that.")]),
    ],
)
def test_speakers_are_told_from_their_speech(text, turns):
    [cue] = read(srt((2, text))).cues
    assert [(turn.label.strip(), " ".join(turn.words.split())) for turn in turns_of(cue)] == turns


@pytest.mark.parametrize(
    "text",
    [
        "He said: go",
        "John said: Go home.",
        "At 10:30 we left.",
        "Listen: it's over.",
        "Hello. Listen: I left.",
        "Rule One: never talk.",
        "Press #\nto go on.",
        "He told\nMary: Go home.",
        "(built in 1962) is closed.",
        "The U.S. - Britain's ally - left.",
        "Acme Inc. - a small firm - left.",
        "How cold? -5 at night.",
    ],
)
def test_ordinary_speech_has_no_speaker_in_it(text):
    [cue] = read(srt((2, text))).cues
    assert [turn.words for turn in turns_of(cue)] == [text]


@pytest.mark.parametrize("name", ["Narrator:\n", ">> Reporter: ", "- Mary: ", "Dr. Smith: "])
def test_a_name_stays_and_so_does_the_sentence(name):
    [cue] = fit(srt((2.4, name + "The old king had three very beautiful daughters."))).cues
    assert cue.deleted
    assert cue.after.shown.startswith(name.strip())
    assert cue.after.shown.endswith("daughters.")


def test_a_meetings_speakers_stay_however_they_spell_their_names():
    names = ["j.doe: ", "Maria van der Berg: ", "tom: "]
    cues = fit(
        srt(*((3.4, name + "the old king had three very beautiful daughters in the end.") for name in names))
    ).cues
    for name, cue in zip(names, cues, strict=True):
        assert cue.deleted
        assert cue.after.shown.startswith(name.strip())
        assert "daughters" in cue.after.shown


def test_a_song_keeps_both_its_marks():
    [cue] = fit(srt((2.6, "# I really want to hold your little hand tonight #"))).cues
    assert cue.deleted
    assert cue.after.shown[0] == cue.after.shown[-1] == "#"


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        ([(1, 3, "He sold the"), (1.5, 3.5, "{\\an8}NO ENTRY"), (3, 5, "house.")], ["He sold the house.", "NO ENTRY"]),
        ([(1, 3, "He was in the"), (3, 4, "FBI"), (4, 5, "until May.")], ["He was in the FBI until May."]),
        ([(1, 3, "Star Wars: A New Hope won.")], ["Star Wars: A New Hope won."]),
        ([(1, 2, "Jo: Hello."), (2, 3, "Jo: Come in.")], ["Hello.", "Come in."]),
        ([(1, 2, "JO:\nHello."), (2, 3, "JO:\nCome in."), (3, 4, "JO:\nSit.")], ["Hello.", "Come in.", "Sit."]),
        ([(1, 3, "He sold the"), (3, 4, "NO ENTRY"), (4, 5, "house.")], ["He sold the house.", "NO ENTRY"]),
        ([(1, 3, "He sold the"), (2, 9, "Paris"), (3, 5, "house.")], ["He sold the house.", "Paris"]),
        ([(1, 3, "He sold the"), (2, 3, "Paris"), (3, 5, "house.")], ["He sold the house.", "Paris"]),
        ([(0, 3, "{\\an8}Paris in May"), (1, 3, "He sold"), (3, 5, "it.")], ["Paris in May", "He sold it."]),
        ([(1, 3, "He left."), (2, 3, "Paris"), (3, 5, "She came.")], ["He left.", "Paris", "She came."]),
        ([(1, 3, "He left at last."), (2, 4, "I saw"), (4, 5, "him go.")], ["He left at last.", "I saw him go."]),
        ([(1, 3, "HE SOLD THE"), (2.8, 5, "HOUSE.")], ["HE SOLD THE HOUSE."]),
        ([(1, 3, "♪ I love you ♪"), (3, 5, "I was thinking.")], ["♪ I love you ♪", "I was thinking."]),
        ([(1, 3, "And now"), (3, 5, "♪ I will"), (5, 7, "love you ♪")], ["And now", "♪ I will love you ♪"]),
        ([(1, 3, "He left."), (3, 5, "(door slams) She came.")], ["He left.", "She came."]),
        ([(1, 3, "# I love you #"), (3, 5, "and I left.")], ["# I love you #", "and I left."]),
        ([(1, 3, "I would, but--"), (3, 5, "Go away.")], ["I would, but--", "Go away."]),
        ([(1, 3, "He came--"), (3, 5, "and left.")], ["He came-- and left."]),
        ([(1, 3, "Jo: He sold"), (3, 5, "Jo: the house."), (5, 6, "Al: No.")], ["He sold the house.", "No."]),
        ([(1, 3, "I code in C#"), (3, 5, "since it is fast.")], ["I code in C# since it is fast."]),
        ([(1, 3, "Look: I left."), (3, 5, "Look: it's over.")], ["Look: I left.", "Look: it's over."]),
        (
            [(1, 2, "Jo: Hi."), (2, 3, "Al: Hi."), (3, 4, "I have one rule: run.")],
            ["Hi.", "Hi.", "I have one rule: run."],
        ),
        ([(1, 2, "j.doe: Hello."), (2, 3, "iPhone 7: we sold"), (3, 4, "Al: it.")], ["Hello.", "we sold", "it."]),
        ([(1, 3, "He was"), (3, 5, "ANNA: I know.")], ["He was", "I know."]),
    ],
)
def test_a_sentence_joins_only_its_own_cues(cues, expected):
    assert sentences(timed(*cues)) == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        (JAPANESE, "ja", "東京都は15日、新しい図書館を来年4月に開館すると発表した。"),
        (srt((2, "他说 我们去\nNew"), (2, "York\n看看。")), "zh", "他说 我们去New York看看。"),
        (srt((2, "Он ушёл\nдомой"), (2, "вчера.")), "ru", "Он ушёл домой вчера."),
    ],
)
def test_a_break_is_a_space_only_where_the_language_has_one(text, language, expected):
    assert sentences(text, language) == [expected]


@pytest.mark.parametrize(
    ("seconds", "text", "budget"),
    [
        (1.9, "-Where are you going in such a terrible hurry?\n-Home.", 5),
        (0, "Absolutely nothing", 7),
        (0.1, "[door slams] Careful!", 8),
        (0, "...", 3),
    ],
)
def test_every_budget_can_be_met(compress, seconds, text, budget):
    file = srt((seconds, text))
    assert list(read_records(file.encode()))[-1].metadata["max_chars"] == budget
    rows = compress(file, "--budget-column", "max_chars", "--format", "jsonl", name="talk.srt").out.splitlines()
    assert {json.loads(row)["met_length"] for row in rows} == {True}


def test_a_header_s_language_is_refused_by_a_system_for_another(compress):
    for length in ([], ["--rate", 0.5]):
        with pytest.raises(CommandError, match=r"marked as Spanish\. Train .* --language es"):
            compress(SPANISH, *length, name="talk.vtt")
    assert "1 of 1 before" in compress(SPANISH, "--language", "en", name="talk.vtt").err


@pytest.mark.parametrize(
    ("old", "new", "language"),
    [("es\n", "es-419 \n", "es-419"), ("Language: es", "language:Spanish", "es"), ("Kind", "\nNOTE\nKind", "")],
)
def test_only_the_header_marks_the_language(old, new, language):
    assert read(SPANISH.replace(old, new)).language == language


@pytest.mark.parametrize("text", [ROLLING, srt((2, "a"), (2, "a\nb"), (2, "a\nb\nc"), (2, "b\nc\nd"))])
def test_rolling_captions_are_refused(text):
    with pytest.raises(TerselyError, match="rolling captions"):
        sentences(text)


@pytest.mark.parametrize("texts", [["Go!"] * 4, ["No.", "No.\nI won't."], ["No.", "No.", "No.\nWhy?", *"ABCD"]])
def test_speech_that_repeats_is_read(texts):
    assert [cue.shown for cue in read(srt(*((2, text) for text in texts))).cues] == texts
