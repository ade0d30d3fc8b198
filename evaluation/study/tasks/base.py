"""What a task must say about itself.

A trial is one sentence with one or more of its outputs, in the order shown. It gets one answer for each criterion.
An answer is a plain JSON value, whose shape is the task's own affair.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from django import forms
from django.http import QueryDict

from compressor.errors import TerselyError

from ..fields import read_number
from ..protocol import Protocol

if TYPE_CHECKING:
    from ..models import Stimulus

Trial = Sequence["Stimulus"]
Row = dict[str, Any]
Columns = dict[str, tuple[str, str]]  # each column's type and meaning

LETTERS = "ABCDE"
TEXTS: Columns = {
    "original": ("text", "The sentence as shown."),
    "compression": ("text", "The compression as shown."),
}
OUTPUT: Columns = {
    "system": ("text", "The condition."),
    "gold": ("boolean", "The condition is gold."),
    "source": ("text", "The run, system, file or gold source that gave the compression."),
    **TEXTS,
    "rate": ("number", "Tokens of the compression over tokens of the sentence, punctuation included."),
}


class InvalidAnswerError(TerselyError):
    """Its message is for the rater, in the study's language."""

    status = 400


def distinct(trial: Trial) -> list["Stimulus"]:
    """The outputs that a rater sees. Conditions that gave the same text share one place."""
    first: dict[str, Stimulus] = {}
    for output in trial:
        first.setdefault(output.compression, output)
    return list(first.values())


def output_row(output: "Stimulus") -> Row:
    """The columns of OUTPUT. Practice and checks have no condition."""
    condition, rate = output.condition, output.rate
    return {
        "system": condition and condition.name,
        "gold": condition and condition.is_gold,
        "source": output.source,
        "original": output.original,
        "compression": output.compression,
        "rate": rate and round(rate, 6),
    }


def is_one_of(value: Any, allowed: Sequence[int]) -> bool:
    return type(value) is int and value in allowed


class Task(ABC):
    name: str
    label: str
    design_name = "Latin square"
    settings: tuple[str, ...] = ()  # The fields of the protocol that are not for every task.
    fewest_outputs = 1  # A trial with fewer distinct ones is left out.
    needs_words = False  # Its stimuli must know where their words begin.
    seconds_an_answer = 3

    # Design

    def arrangements(self, protocol: Protocol, conditions: Sequence[str]) -> list[tuple[int, ...]]:
        """The ways to show a sentence, as indices of conditions. The lists of a block take them in turn."""
        return [(index,) for index in range(len(conditions))]

    def problems(self, protocol: Protocol, conditions: Sequence[str]) -> Iterator[str]:
        """Why a draft with these conditions cannot open."""
        yield from ()

    def conflicts(self, protocol: Protocol) -> Iterator[str]:
        """Why this wording cannot be saved."""
        yield from ()

    def practice_fields(self, protocol: Protocol) -> dict[str, forms.Field]:
        """What a researcher writes for a practice trial, beyond an original and a short version."""
        return {}

    @abstractmethod
    def check_fields(self, protocol: Protocol) -> dict[str, forms.Field]:
        """The same for an attention check. The value of `accepted` is stored with its first short version."""

    @abstractmethod
    def procedure(self, protocol: Protocol) -> str:
        """What raters did, to follow the word "Raters" in a methods section."""

    # Taking part

    @property
    def template(self) -> str:
        """It draws the fields of one criterion."""
        return f"study/tasks/{self.name}.html"

    @abstractmethod
    def widget(self, protocol: Protocol, trial: Trial, criterion: str, entered: QueryDict) -> dict[str, Any]:
        """What the template needs, as plain values. The trial is empty while its outputs are held back."""

    def is_one_press(self, protocol: Protocol) -> bool:
        """One radio button is a whole answer."""
        return False

    def read(self, protocol: Protocol, trial: Trial, criterion: str, posted: QueryDict) -> Any:
        """The answer in a posted form, not yet checked."""
        return read_number(posted, criterion)

    @abstractmethod
    def check(self, protocol: Protocol, trial: Trial, value: Any) -> None:
        """Raise InvalidAnswerError unless the value, whatever its type, is an answer to this trial."""

    def number(self, value: Any) -> int:
        """The gist of an answer, from 0 to 100. A rater whose gist never varies is flagged."""
        return value

    @abstractmethod
    def passes(self, protocol: Protocol, trial: Trial, value: Any) -> bool:
        """For an attention check."""

    # Afterwards

    def analysis(self, protocol: Protocol) -> str:
        """The name of its method in the statistics."""
        return self.name.replace("-", "_")

    @abstractmethod
    def columns(self, protocol: Protocol) -> Columns:
        """The codebook of `rows`."""

    @abstractmethod
    def rows(self, protocol: Protocol, trial: Trial, value: Any) -> Iterator[Row]:
        """An answer in the export. The value is None for a trial that was left out."""

    @abstractmethod
    def describe(self, protocol: Protocol, trial: Trial, value: Any) -> str:
        """An answer in a few words, for the researcher."""

    @abstractmethod
    def simulate(self, protocol: Protocol, trial: Trial, merits: Sequence[float], chance: Random) -> Any:
        """A made-up answer. `merits` has a logit for each distinct output, around 0."""
