"""The wording that a new study starts with. It follows the design of Clarke and Lapata (2006)."""

TITLE = "How good is the shorter sentence?"

CONSENT = """\
We study how sentences can be shortened. You will read some sentences, and give a score to a shorter version of each.

We store your answers and how long they took, but not your name or your IP address. One cookie remembers where you \
are. The answers may be published, with nothing that identifies you.

Taking part is your choice. You can stop at any time, and erase your answers with the link at the foot of each page."""

INSTRUCTIONS = """\
A good short version keeps the **most important information** of a sentence, and is still **grammatical**. All the \
short versions that you will see were made automatically, by a computer program.

1. Read the original sentence.
2. Press the button to see its short version.
3. Score the short version: high if it keeps what matters and reads well, low if it loses the point or is not \
grammatical.

There are no right answers. Go by your first impression."""

_LIBRARY = (
    "The town library, which first opened in 1932, will close for repairs next month, the council said on Monday."
)
EXAMPLES = [
    {
        "original": _LIBRARY,
        "compression": "The town library will close for repairs next month.",
        "note": "A high score: it keeps the main point, and it is grammatical.",
    },
    {
        "original": _LIBRARY,
        "compression": "The town library first opened in 1932.",
        "note": "A lower score: it is grammatical, but the main point is lost.",
    },
    {
        "original": _LIBRARY,
        "compression": "The town, which opened in, will for repairs said.",
        "note": "A low score: it is not grammatical, and it makes no sense.",
    },
]

QUESTIONS = [
    {
        "name": "native_speaker",
        "text": "Are you a native speaker of English?",
        "choices": ["Yes", "No"],
        "accepted": ["Yes"],
        "required": True,
    }
]

PROMPT = "How good is it, for information and grammar together?"
GRAMMAR_PROMPT = "How grammatical is it?"
MEANING_PROMPT = "How well does it keep the important information?"
LABELS = ["Very poor", "Poor", "Fair", "Good", "Very good"]

DEBRIEF = """\
We told you that a computer program made all the short versions. In fact, some were gold-standard versions: \
reference answers that the programs are measured against. We did not say so before, so that you would judge them \
all alike."""
