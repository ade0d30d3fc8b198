"""Every name with no leading underscore that a release defined is still there, and takes the same calls."""

import json
from importlib import import_module
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from tests.released import surface
from tests.released.test_programs import takes_the_same_calls

NEEDS_TORCH = ("compressor.neural.export", "compressor.neural.tuning")
STEP_MEMBERS = ("job", "stage", "function", "arguments", "attempts", "released", "Stage")
STAGES = ("START", "CHUNK", "FINISH", "CLEAN_UP")
# Why each of these could not be kept.
GONE = {
    "django-tasks-db's table replaced Tersely's own. A step is no row until it is queued, and has other columns": [
        "evaluation.projects.jobs.steps:new_step",
        *(f"evaluation.projects.models.jobs:Step.{member}" for member in STEP_MEMBERS),
        *(f"evaluation.projects.models.jobs:Step.Stage.{stage}" for stage in STAGES),
    ],
    "They configured django-q2": ["evaluation.projects.jobs.steps:QUEUES", "evaluation.site.settings:Q_CLUSTER"],
    "The R script has no single template: `r_script` joins several": ["evaluation.stats.rscript:SCRIPT"],
    "The preview shows no such text": ["evaluation.study.design.views.preview:MISSING"],
    "It was the type variable of a private function": ["compressor.engine:Item"],
}


def breaks(module, names):
    """Each broken name, with what is wrong."""
    for name, old in names.items():
        try:
            new = surface.shape(module, name)
        except AttributeError:
            yield name, "is gone"
            continue
        if old is not None:
            (old_call, _, old_fields), (new_call, _, new_fields) = old.partition(" -> "), (new or "").partition(" -> ")
            if new is None or not takes_the_same_calls(old_call, new_call) or old_fields not in ("", new_fields):
                yield name, f"was ({old}), and is ({new})"


@pytest.mark.parametrize("needs_torch", [False, pytest.param(True, marks=pytest.mark.torch)])
def test_every_public_name_holds(release, needs_torch):
    rows = map(json.loads, (release / "names.jsonl").read_text().splitlines())
    recorded = {row["module"]: row["names"] for row in rows if (row["module"] in NEEDS_TORCH) == needs_torch}
    broken = {
        f"{module}:{name}": fault
        for module, names in recorded.items()
        for name, fault in breaks(import_module(module), names)
    }
    held = {f"{module}:{name}" for module, names in recorded.items() for name in names}
    assert broken == {name: "is gone" for names in GONE.values() for name in names if name in held}


class Pair(NamedTuple):
    a: int
    b: int = 0


@pytest.mark.parametrize(
    ("name", "old", "holds"),
    [
        ("Pair", "a b -> a b", True),
        ("Pair", "a -> a", False),
        ("Pair.b", None, True),
        ("Pair.c", None, False),
        ("call", "a", True),
        ("call", "b", False),
        ("CONSTANT", None, True),
        ("CONSTANT", "", False),
        ("OTHER", None, False),
    ],
)
def test_a_break_is_noticed(name, old, holds):
    module = SimpleNamespace(Pair=Pair, call=lambda a, b=0: a, CONSTANT=1)
    assert (not dict(breaks(module, {name: old}))) == holds
