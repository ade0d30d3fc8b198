"""Forms for what raters are told and asked. A design file's protocol goes through the same ones."""

import re
from typing import Any

from django import forms

from ...protocol import MAX_SCALE_POINTS, Protocol

MAX_ROWS = 20


def text_field(label: str, rows: int, max_length: int = 20_000, **options: Any) -> forms.CharField:
    return _TextField(label=label, max_length=max_length, widget=forms.Textarea({"rows": rows}), **options)


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LinesField(forms.CharField):
    """A list of short texts, typed one on each line."""

    def __init__(self, label: str, rows: int, **options: Any) -> None:
        super().__init__(label=label, max_length=10_000, widget=forms.Textarea({"rows": rows}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[str]:
        lines = [line.strip() for line in super().clean(self.prepare_value(value)).splitlines() if line.strip()]
        if len(set(lines)) < len(lines):
            raise forms.ValidationError("Two lines are the same.")
        if any(len(line) > 200 for line in lines):
            raise forms.ValidationError("A line has at most 200 characters.")
        return lines


class ScoresField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        text = super().clean(self.prepare_value(value))
        if not re.fullmatch(r"[1-9]([ ,;]+[1-9])*", text):
            raise forms.ValidationError("List the scores with commas, such as: 1, 2")
        return sorted({int(digit) for digit in re.findall("[1-9]", text)})


class WordingForm(forms.Form):
    title = forms.CharField(label="Title that raters see", max_length=200)
    consent = text_field("Consent", 8, help_text="Add who you are, how to reach you, and your ethics approval.")
    instructions = text_field("Instructions", 9)
    debrief = text_field("Debrief", 4, required=False, help_text="Shown at the end, and to those who withdraw.")
    prompt = forms.CharField(label="Question above the scale", max_length=200)
    labels = LinesField("Labels of the scale", 5, help_text=f"One on each line, from 1 up: 2 to {MAX_SCALE_POINTS}.")
    separate_scales = forms.BooleanField(label="Ask for grammar and meaning on separate scales", required=False)
    grammar_prompt = forms.CharField(label="Question about grammar", max_length=200)
    meaning_prompt = forms.CharField(label="Question about meaning", max_length=200)
    trial_comments = forms.BooleanField(label="A comment box on every trial", required=False)
    final_comment = forms.BooleanField(label="A comment box at the end", required=False)
    failures_allowed = forms.IntegerField(
        label="Checks that a rater may fail", min_value=0, max_value=MAX_ROWS, help_text="More than this is flagged."
    )
    fast_seconds = forms.FloatField(
        label="A trial is too fast under (seconds)",
        min_value=0,
        max_value=600,
        help_text="A rater is flagged if over half of their trials are.",
    )

    def clean_labels(self) -> list[str]:
        labels = self.cleaned_data["labels"]
        if not 2 <= len(labels) <= MAX_SCALE_POINTS:
            raise forms.ValidationError(f"A scale has 2 to {MAX_SCALE_POINTS} points.")
        return labels


class PairForm(forms.Form):
    original = text_field("Original", 2, 2000)
    compression = text_field("Short version", 2, 2000)


class ExampleForm(PairForm):
    note = text_field("What score it deserves, and why", 1, 2000, required=False)


class CheckForm(PairForm):
    accepted = ScoresField(label="Scores that pass", max_length=40, help_text="Such as: 1, 2")


class QuestionForm(forms.Form):
    text = forms.CharField(label="Question", max_length=300)
    name = forms.RegexField(
        r"\A[a-z][a-z0-9_]*\Z",
        strip=True,
        label="Its name in exports",
        max_length=40,
        error_messages={"invalid": "Use small letters, digits and _, such as: age_group"},
    )
    choices = LinesField(
        "Answers to choose from", 3, required=False, help_text="One on each line, or none for free text."
    )
    accepted = LinesField(
        "Answers that let a person take part", 2, required=False, help_text="Leave it empty to screen nobody out."
    )
    required = forms.BooleanField(label="It must be answered", required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if strangers := [answer for answer in data.get("accepted", ()) if answer not in data.get("choices", ())]:
            self.add_error("accepted", f"“{strangers[0]}” is not one of the answers to choose from.")
        data["required"] = data.get("required") or bool(data.get("accepted"))
        return data


ROW_FORMS: dict[str, type[forms.Form]] = {
    "examples": ExampleForm,
    "questions": QuestionForm,
    "practice": PairForm,
    "checks": CheckForm,
}


def find_conflict(protocol: Protocol) -> str:
    """What no single field shows to be wrong."""
    names = [question["name"] for question in protocol.questions]
    if len(set(names)) < len(names):
        return "Two questions have the same name in exports."
    if any(score not in protocol.scale for check in protocol.checks for score in check["accepted"]):
        return f"An attention check accepts a score that is not from 1 to {len(protocol.labels)}."
    if protocol.checks and protocol.failures_allowed >= len(protocol.checks):
        return "Raters could fail every attention check. Allow fewer failures, or add a check."
    return ""


class ProtocolForms:
    """The wording form, with a set of rows for each list in the protocol."""

    def __init__(self, protocol: Protocol, data: Any = None) -> None:
        self.main = WordingForm(data, initial=protocol.as_json())
        self.rows = {
            name: forms.formset_factory(
                form, extra=5, can_delete=True, can_delete_extra=False, max_num=MAX_ROWS, validate_max=True
            )(data, initial=getattr(protocol, name), prefix=name)
            for name, form in ROW_FORMS.items()
        }

    def read(self) -> Protocol | None:
        """The protocol as posted, or None if the forms now show errors."""
        if not all([self.main.is_valid(), *(formset.is_valid() for formset in self.rows.values())]):
            return None
        lists = {
            name: [
                {field: form.cleaned_data[field] for field in ROW_FORMS[name].base_fields}
                for form in formset
                if form.cleaned_data and not form.cleaned_data.get("DELETE")
            ]
            for name, formset in self.rows.items()
        }
        protocol = Protocol.from_json(self.main.cleaned_data | lists)
        if conflict := find_conflict(protocol):
            self.main.add_error(None, conflict)
            return None
        return protocol
