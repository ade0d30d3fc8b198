"""The wording that a new study can start with. The default follows the design of Clarke and Lapata (2006).

Texts are translated a paragraph at a time, so that a researcher's own paragraphs can stand among them.
"""

from typing import Any, NamedTuple

from .translating import translatable as _


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(texts)


TITLE = _("How good is the shorter sentence?")

_PRIVACY = _paragraphs(
    _(
        "We store your answers and how long they took, but not your name or your IP address. One cookie remembers "
        "where you are. The answers may be published, with nothing that identifies you."
    ),
    _(
        "Taking part is your choice. You can stop at any time, and erase your answers with the link at the foot of "
        "each page."
    ),
)
CONSENT = _paragraphs(
    _(
        "We study how sentences can be shortened. You will read some sentences, and give a score to a shorter version "
        "of each."
    ),
    _PRIVACY,
)
_JUDGING_CONSENT = _paragraphs(
    _("We study how sentences can be shortened. You will read some sentences, and judge shorter versions of them."),
    _PRIVACY,
)

_AIM = _(
    "A good short version keeps the **most important information** of a sentence, and is still **grammatical**. All "
    "the short versions that you will see were made automatically, by a computer program."
)
ONE_SCALE_STEPS = _(
    "1. Read the original sentence.\n"
    "2. Press the button to see its short version.\n"
    "3. Score the short version: high if it keeps what matters and reads well, low if it loses the point or is not "
    "grammatical."
)
TWO_SCALE_STEPS = _(
    "1. Read the original sentence and its short version.\n"
    "2. Score its **grammar**: high if it reads well, whatever it leaves out.\n"
    "3. Score its **meaning**: high if it keeps what matters, however it reads."
)
ANY_SCALE_STEPS = _("Read each text as it appears, and answer each question by itself, whatever your other answers.")
_NO_RIGHT_ANSWERS = _("There are no right answers. Go by your first impression.")
INSTRUCTIONS = _paragraphs(_AIM, ONE_SCALE_STEPS, _NO_RIGHT_ANSWERS)


def _examples(*notes: str) -> list[dict[str, str]]:
    original = _(
        "The town library, which first opened in 1932, will close for repairs next month, the council said on Monday."
    )
    compressions = [
        _("The town library will close for repairs next month."),
        _("The town library first opened in 1932."),
        _("The town, which opened in, will for repairs said."),
    ]
    return [
        {"original": original, "compression": compression, "note": note}
        for compression, note in zip(compressions, notes, strict=True)
    ]


EXAMPLES = _examples(
    _("A high score: it keeps the main point, and it is grammatical."),
    _("A lower score: it is grammatical, but the main point is lost."),
    _("A low score: it is not grammatical, and it makes no sense."),
)
SCORELESS_EXAMPLES = _examples(
    _("Its grammar is good, and it keeps the main point."),
    _("Its grammar is good, but the main point is lost."),
    _("Its grammar is bad, and it makes no sense."),
)

NATIVE_QUESTION = "Are you a native speaker of {}?"
# It names the sentences' language. These are translated; about any other language it stays in English.
TRANSLATED_QUESTIONS = [
    _("Are you a native speaker of English?"),
    _("Are you a native speaker of German?"),
    _("Are you a native speaker of French?"),
    _("Are you a native speaker of Spanish?"),
    _("Are you a native speaker of Portuguese?"),
]
QUESTIONS = [
    {
        "name": "native_speaker",
        "text": NATIVE_QUESTION.format("English"),
        "choices": [_("Yes"), _("No")],
        "accepted": ["Yes"],
        "required": True,
    }
]

PROMPT = _("How good is it, for information and grammar together?")
GRAMMAR_PROMPT = _("How grammatical is it?")
MEANING_PROMPT = _("How well does it keep the important information?")
LABELS = [_("Very poor"), _("Poor"), _("Fair"), _("Good"), _("Very good")]

DEBRIEF = _(
    "We told you that a computer program made all the short versions. In fact, some were gold-standard versions: "
    "reference answers that the programs are measured against. We did not say so before, so that you would judge them "
    "all alike."
)


class Preset(NamedTuple):
    label: str
    about: str
    fields: dict[str, Any]  # of a Protocol, where they differ from the paper's


def _criterion(name: str, question: str, *, before_source: bool = False) -> dict[str, Any]:
    return {"name": name, "question": question, "labels": [], "before_source": before_source}


def _wording(*steps: str) -> dict[str, Any]:
    instructions = _paragraphs(_AIM, *steps)
    return {"consent": _JUDGING_CONSENT, "instructions": instructions, "examples": SCORELESS_EXAMPLES, "reveal": False}


_GRAMMAR_FIRST = _(
    "1. Read the short version by itself, and judge only how well it reads.\n"
    "2. The original then appears. Judge how well the short version keeps what matters in it, however it reads."
)
_COMPARING = {
    "title": _("Which shorter sentence is better?"),
    "prompt": _("Which is better, for information and grammar together?"),
}

PAPER = "paper"
PRESETS = {
    PAPER: Preset("The paper's study", "One score from 1 to 5, as in Clarke and Lapata (2006).", {}),
    "grammar-meaning": Preset(
        "Grammar and meaning",
        "Two scores from 1 to 5. Grammar is scored before the original is shown.",
        _wording(_GRAMMAR_FIRST, _NO_RIGHT_ANSWERS)
        | {
            "own_criteria": [
                _criterion("grammar", GRAMMAR_PROMPT, before_source=True),
                _criterion("meaning", MEANING_PROMPT),
            ]
        },
    ),
    "direct-assessment": Preset(
        "Direct assessment",
        "Sliders from 0 to 100, for fluency and then for meaning.",
        _wording(_GRAMMAR_FIRST, _NO_RIGHT_ANSWERS)
        | {
            "slider": True,
            "labels": [_("Not at all"), _("Perfectly")],
            "own_criteria": [
                _criterion("fluency", _("How fluently does it read?"), before_source=True),
                _criterion("meaning", MEANING_PROMPT),
            ],
        },
    ),
    "pairwise": Preset(
        "A/B (pairwise)",
        "Raters pick the better of two compressions.",
        _wording(_("Read the original and its two short versions, and pick the better one."), _NO_RIGHT_ANSWERS)
        | _COMPARING
        | {"task": "pairwise"},
    ),
    "best-worst": Preset(
        "Best-worst",
        "Raters pick the best and the worst of three to five compressions.",
        _wording(_("Read the original and its short versions, and pick the best and the worst."), _NO_RIGHT_ANSWERS)
        | _COMPARING
        | {"task": "best-worst", "prompt": _("Judge information and grammar together.")},
    ),
    "error-analysis": Preset(
        "Error analysis (spans)",
        "Raters mark the words that are wrong or missing, and say how.",
        _wording(
            _(
                "1. Read the original and its short version.\n"
                "2. For each error, pick its words: wrong ones in the short version, or missing ones in the original. "
                "Say what kind of error it is, and add it.\n"
                "3. If nothing is wrong, say so. Leaving out a detail is not an error."
            )
        )
        | {
            "task": "spans",
            "title": _("What is wrong with the shorter sentence?"),
            "prompt": _("Pick the words of one error at a time."),
            "categories": [
                {"name": _("Grammar"), "description": _("It does not read as a correct sentence.")},
                {"name": _("Omission"), "description": _("Something important is left out.")},
                {"name": _("Distortion"), "description": _("It says something that the original does not.")},
            ],
            "severities": [_("Minor"), _("Major")],
        },
    ),
}
