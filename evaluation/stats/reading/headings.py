"""Which task a table holds, and which of its columns plays which role."""

import re
from collections.abc import Iterator, Mapping, Sequence

from compressor.errors import TerselyError
from compressor.formats import column_key
from compressor.formats.columns import pick
from compressor.formats.records import NO_COLUMN
from evaluation.stats.reading.sheets import Sheet
from evaluation.stats.reading.values import Layout

SIDES = ("first", "second")
# Each role's usual headings, likeliest first, after its own name. Those of LABELS may also end in "id" or "name".
HEADINGS = {
    "rater": (
        "rater",
        "participant",
        "subject",
        "subj",
        "worker",
        "annotator",
        "judge",
        "evaluator",
        "user",
        "respondent",
    ),
    "sentence": ("sentence", "item", "segment", "stimulus", "sent"),
    "system": ("system", "condition", "model", "method"),
    "score": ("rating", "response", "judgement", "judgment"),
    "criterion": ("criterion", "dimension", "aspect"),
    "corpus": ("corpus",),
    "rate": ("compression_rate",),
    "original": ("original_text", "original_sentence", "source_text", "source_sentence"),
    "compression": ("output", "compressed", "simplification", "simplified", "generation", "hypothesis"),
    "first": ("left", "first_system", "left_system", "system_a", "model_a", "system_1", "system1", "model_1", "model1"),
    "second": (
        "right",
        "second_system",
        "right_system",
        "system_b",
        "model_b",
        "system_2",
        "system2",
        "model_2",
        "model2",
    ),
    "winner": ("preference", "preferred", "better", "chosen", "choice"),
    "best": ("best_item", "best_system"),
    "worst": ("worst_item", "worst_system"),
    "trial": ("position", "trial_id", "tuple", "tuple_id"),
    "category": ("error_type", "error_category", "error"),
}
LABELS = ("rater", "sentence", "system", "criterion", "corpus")
LAST_RESORTS = {
    "rater": ("prolific_pid", "response_id", "responseid"),
    "sentence": ("item_number", "original_sentence_id", "original_id", "source_id", "seg_id", "input_id"),
}
_SHARED = ("criterion", "corpus", "status", "excluded", "original", "simulated")
_OUTPUT = ("rate", "compression")
# For each task, the roles that it cannot do without, and then the others.
NEEDED = {
    "scales": ("rater", "sentence", "system", "score"),
    "pairwise": (*SIDES, "winner"),
    "best-worst": ("system", "choice"),
    "spans": ("rater", "sentence", "system", "category"),
}
OTHERS = {
    "scales": (*_SHARED, *_OUTPUT, "scale_points", "scale"),
    "pairwise": (
        "rater",
        "sentence",
        *_SHARED,
        "choice",
        "identical",
        *(f"{side}_{role}" for role in _OUTPUT for side in SIDES),
    ),
    "best-worst": ("rater", "sentence", *_SHARED, *_OUTPUT, "identical", "trial", "place", "best", "worst"),
    "spans": (*_SHARED, *_OUTPUT, "trial", "severity", "side", "start", "end", "original_tokens", "compression_tokens"),
}
# Tables of these tasks are known by having all of these roles, or by a flag that names one of the first few.
SIGNS = [
    ("scales", ("score", "system"), 1),
    ("pairwise", (*SIDES, "winner"), 3),
    ("best-worst", ("best", "worst"), 2),
    ("best-worst", ("choice", "place", "system"), 0),
    ("spans", ("category", "start"), 2),
    ("spans", ("severity", "category"), 1),
]
SHOWN = re.compile(r"(input_)?(item|option|system|model|shown)_?(\d|[a-e])")


def candidates(role: str, usual: Mapping[str, Sequence[str]] = {}) -> list[str]:
    """An id is surer than a name, which two raters may share. MTurk puts "Input." or "Answer." before a heading."""
    endings = ("_id", "id", "", "_name") if role in LABELS else ("",)
    names = [role, *(heading + ending for heading in HEADINGS.get(role, ()) for ending in endings)]
    prefixed = (prefix + name for prefix in ("input_", "answer_") for name in names)
    return [*names, *prefixed, *LAST_RESORTS.get(role, ()), *usual.get(role, ())]


def expected_headings(layout: Layout) -> list[str]:
    """What marks a row as the header."""
    roles = {role for needed in NEEDED.values() for role in needed} - set(SIDES)
    return [*layout.headings.values(), *layout.shown, *(name for role in roles for name in candidates(role))]


def find_task(sheet: Sheet, layout: Layout) -> str:
    told = [task for task, roles, flags in SIGNS if not layout.headings.keys().isdisjoint(roles[:flags])]
    told += ["pairwise"] * bool(layout.tie) + ["best-worst"] * bool(layout.shown) + ["scales"] * bool(layout.wide)
    found = (
        task
        for task, roles, _ in SIGNS
        if all(role in layout.headings or pick(sheet.columns, candidates(role, sheet.usual)) for role in roles)
    )
    return layout.task or next(iter(told), "") or next(found, "scales")


def find_headings(sheet: Sheet, given: Mapping[str, str], task: str) -> dict[str, str]:
    """The heading of each role that has a column."""
    headings: dict[str, str] = {}
    for role in dict.fromkeys([*given, *NEEDED[task], *OTHERS[task]]):
        if role not in NEEDED[task] + OTHERS[task]:
            raise TerselyError(f"--{role} does not go with a table of {task} answers.")
        free = [column for column in sheet.columns if column not in headings.values()]
        if heading := pick(free, candidates(role, sheet.usual), given.get(role, "")):
            headings[role] = heading
        elif role in given and pick(sheet.columns, (), given[role]):
            raise TerselyError(f"The column '{given[role]}' is named for two roles.")
        elif given.get(role, NO_COLUMN) != NO_COLUMN:
            raise no_column(sheet, role, given[role])
    if "sentence" not in headings.keys() | given.keys() and "original" in headings:
        headings["sentence"] = headings["original"]
    return headings


def column_named(sheet: Sheet, name: str) -> str:
    if heading := pick(sheet.columns, (), name):
        return heading
    raise TerselyError(f"There is no column '{name}'. The columns are: {listed(list(sheet.columns))}.")


def no_column(sheet: Sheet, role: str, name: str = "", advice: str = "") -> TerselyError:
    columns = listed(list(sheet.columns))
    return TerselyError(f"There is no column '{name or role}'. With --{role}, name one of these: {columns}.{advice}")


def listed(names: Sequence[str], most: int = 60) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def rival_headings(sheet: Sheet, headings: Mapping[str, str], given: Mapping[str, str]) -> Iterator[str]:
    """Two columns for the rater or the sentence mostly say the same. Two for the system or the score do not."""
    free = [column for column in sheet.columns if column not in headings.values()]
    for role in "system", "score":
        rival = pick(free, HEADINGS[role])
        if rival and role in headings and role not in given and column_key(headings[role]) != role:
            yield f"The {role} is read from the column '{headings[role]}'. If it is in '{rival}', use --{role}."
