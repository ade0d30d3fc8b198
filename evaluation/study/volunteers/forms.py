from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext

from compressor.formats.records import visible

from ..fields import read_number
from ..protocol import MAX_COMMENT, Protocol
from .identity import PARTICIPANT_ID

MAX_ANSWER = 200


class JoinForm(forms.Form):
    """The questions about the rater. Pressing its button is the consent."""

    def __init__(self, protocol: Protocol, data: Any = None, *, asks_id: bool = False) -> None:
        super().__init__(data)
        if asks_id:
            self.fields["participant"] = forms.RegexField(
                PARTICIPANT_ID,
                strip=True,
                label=gettext("Your participant id"),
                help_text=gettext("Copy it from the site that sent you here."),
                error_messages={"invalid": gettext("That is not an id. Give the id alone.")},
            )
        for question in protocol.questions:
            label = question["text"] if question["required"] else question["text"] + " " + gettext("(optional)")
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


def read_comment(data: QueryDict) -> str:
    return visible(data.get("comment", "")).replace("\r\n", "\n").strip()[:MAX_COMMENT]


def read_scores(data: QueryDict, protocol: Protocol) -> dict[str, int]:
    """Zero, which no scale has, stands for a missing or unreadable score."""
    return {criterion: read_number(data, criterion) or 0 for criterion in protocol.criteria}
