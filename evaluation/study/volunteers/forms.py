from typing import Any

from django import forms
from django.http import QueryDict

from compressor.formats.records import visible

from ..protocol import MAX_COMMENT, Protocol
from .identity import PARTICIPANT_ID

MAX_ANSWER = 200
_MAX_MILLISECONDS = 2**31 - 1


class JoinForm(forms.Form):
    """The questions about the rater. Pressing its button is the consent."""

    def __init__(self, protocol: Protocol, data: Any = None, *, asks_id: bool = False) -> None:
        super().__init__(data)
        if asks_id:
            self.fields["participant"] = forms.RegexField(
                PARTICIPANT_ID,
                strip=True,
                label="Your participant id",
                help_text="Copy it from the site that sent you here.",
                error_messages={"invalid": "That is not an id. Give the id alone."},
            )
        for question in protocol.questions:
            label = question["text"] if question["required"] else f"{question['text']} (optional)"
            options = {"label": label, "required": question["required"]}
            choices = [(choice, choice) for choice in question["choices"]]
            self.fields[f"answer_{question['name']}"] = (
                forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **options)
                if choices
                else forms.CharField(max_length=MAX_ANSWER, **options)
            )

    @property
    def answers(self) -> dict[str, str]:
        given = self.cleaned_data.items()
        return {name.removeprefix("answer_"): value for name, value in given if name.startswith("answer_")}


# A trial's few fields are read by hand: building a form would cost more than the rest of the request.


def read_number(data: QueryDict, name: str) -> int | None:
    value = data.get(name, "")
    return int(value) if value.isdecimal() and len(value) <= 10 and int(value) <= _MAX_MILLISECONDS else None


def read_scores(data: QueryDict, protocol: Protocol) -> dict[str, int]:
    """Zero, which no scale has, stands for a missing or unreadable score."""
    return {criterion: read_number(data, criterion) or 0 for criterion in protocol.criteria}


def read_comment(data: QueryDict) -> str:
    return visible(data.get("comment", "")).replace("\r\n", "\n").strip()[:MAX_COMMENT]
