"""Forms for what raters are told and asked. A design file's protocol goes through the same ones."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django import forms

from ...fields import LinesField, ScoresField, text_field
from ...platforms import failures_to_allow
from ...preset import PAPER, PRESETS
from ...protocol import LANGUAGES, MAX_CRITERIA, MAX_SCALE_POINTS, Protocol
from ...tasks import TASKS
from ...tasks.best_worst import SET_SIZES

MAX_ROWS = 20
_OWN_SETTINGS = {name for task in TASKS.values() for name in task.settings}
# The other fields of a trial's form.
_RESERVED = ("ticket", "elapsed", "comment", "amend", "csrfmiddlewaretoken")


def _is_for(protocol: Protocol, setting: str) -> bool:
    return setting not in _OWN_SETTINGS or setting in TASKS[protocol.task].settings


def _name_field(example: str) -> forms.Field:
    return forms.RegexField(
        r"\A[a-z][a-z0-9_]*\Z",
        strip=True,
        label="Its name in exports",
        max_length=40,
        error_messages={"invalid": f"Use small letters, digits and _, such as: {example}"},
    )


def _checked_labels(labels: list[str]) -> list[str]:
    if labels and not 2 <= len(labels) <= MAX_SCALE_POINTS:
        raise forms.ValidationError(f"A scale has 2 to {MAX_SCALE_POINTS} points.")
    return labels


class QuestionField(forms.CharField):
    """One line of text, in a box that is tall enough to show all of it."""

    widget = forms.Textarea({"rows": 2})

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


class PresetField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        choices = {name: f"{each.label}. {each.about}" for name, each in PRESETS.items()}
        super().__init__(label="Kind of study", choices=choices, initial=PAPER, widget=forms.RadioSelect, **options)

    def clean(self, value: Any) -> str:
        return super().clean(value) or PAPER


class PresetForm(forms.Form):
    preset = PresetField()


class WordingForm(forms.Form):
    """It has only the fields that the protocol's task uses."""

    language = forms.ChoiceField(
        label="Language of the pages",
        choices=LANGUAGES,
        required=False,
        help_text="Saving translates the buttons, and every paragraph here that you have not changed.",
    )
    title = forms.CharField(label="Title that raters see", max_length=200)
    consent = text_field("Consent", 8, help_text="Add who you are, how to reach you, and your ethics approval.")
    screens_platforms = forms.BooleanField(
        label="Turn away a platform's raters too",
        required=False,
        help_text="Otherwise those who do not qualify can finish and be paid, as Prolific asks, and are excluded.",
    )
    instructions = text_field("Instructions", 9)
    debrief = text_field("Debrief", 4, required=False, help_text="Shown at the end, and to those who withdraw.")
    prompt = QuestionField(label="Question on each trial", max_length=200)
    labels = LinesField(
        "Labels of the scale", 5, help_text=f"One on each line, from the lowest up: 2 to {MAX_SCALE_POINTS}."
    )
    slider = forms.BooleanField(label="A slider from 0 to 100, with the labels spread along it", required=False)
    ties = forms.BooleanField(label="Offer “about the same”", required=False)
    baseline = forms.ChoiceField(label="Pairs", required=False)
    set_size = forms.IntegerField(
        label="Compressions in a trial",
        min_value=SET_SIZES[0],
        max_value=SET_SIZES[-1],
        help_text="With no more conditions than this, every trial has them all.",
    )
    severities = LinesField(
        "Severities", 2, range(2, 6), required=False, help_text="One on each line, from the mildest up, or none."
    )
    at_once = forms.BooleanField(label="Show the short version at once, not on a press", required=False)
    context = forms.BooleanField(label="Show the sentences before and after the original", required=False)
    strike = forms.BooleanField(label="Strike out the deleted words", required=False)
    separate_scales = forms.BooleanField(label="Ask for grammar and meaning on separate scales", required=False)
    grammar_prompt = QuestionField(label="Question about grammar", max_length=200)
    meaning_prompt = QuestionField(label="Question about meaning", max_length=200)
    trial_comments = forms.BooleanField(label="A comment box on every trial", required=False)
    final_comment = forms.BooleanField(label="A comment box at the end", required=False)
    failures_allowed = forms.IntegerField(
        label="Checks that a rater may fail",
        min_value=0,
        max_value=MAX_ROWS,
        required=False,
        help_text="More than this is flagged. Empty means one, as Prolific asks, or none if there is only one check.",
    )
    fast_seconds = forms.FloatField(
        label="A trial is too fast under (seconds)",
        min_value=0,
        max_value=600,
        help_text="A rater is flagged if over half of their trials are.",
    )

    def __init__(
        self, *args: Any, protocol: Protocol | None = None, conditions: Sequence[str] = (), **options: Any
    ) -> None:
        super().__init__(*args, **options)
        if protocol is None:  # As released: the fields of a protocol of version 1.
            newer = {"at_once", *Protocol.newer_fields()}
            self.fields = {name: field for name, field in self.fields.items() if name not in newer}
            self.fields["failures_allowed"].required = True
            return
        self.initial = self.values_of(asdict(protocol))
        if protocol.failures_allowed == failures_to_allow(len(protocol.checks)):
            self.initial["failures_allowed"] = None
        pairs = {name: f"Each against {name}" for name in filter(None, (*conditions, protocol.baseline))}
        self.fields["baseline"].choices = {"": "All pairs", **pairs}  # type: ignore[attr-defined]
        self.fields = {name: field for name, field in self.fields.items() if _is_for(protocol, name)}
        self.protocol = protocol

    @staticmethod
    def values_of(fields: dict[str, Any]) -> dict[str, Any]:
        """An unticked box is not posted, so each box says what differs from the paper's design."""
        return fields | {"at_once": not fields["reveal"]}

    @property
    def task_fields(self) -> list[forms.BoundField]:
        """The task's own settings, but for those of the paper's two scales, which the page keeps apart."""
        apart = ("separate_scales", "grammar_prompt", "meaning_prompt")
        return [self[name] for name in self.fields if name in _OWN_SETTINGS and name not in apart]

    def clean_labels(self) -> list[str]:
        return _checked_labels(self.cleaned_data["labels"])

    def read(self, lists: dict[str, Any]) -> Protocol:
        """The protocol with these lists, and its other fields as posted. It is not yet translated."""
        fields = self.cleaned_data | lists | {"language": self.protocol.language}
        if fields["failures_allowed"] is None:
            fields["failures_allowed"] = failures_to_allow(len(lists.get("checks", self.protocol.checks)))
        return replace(self.protocol, reveal=not fields.pop("at_once"), **fields)


class RowForm(forms.Form):
    """One entry of a list in the protocol."""

    most = MAX_ROWS

    def __init__(self, *args: Any, protocol: Protocol | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        if protocol:
            self.adapt(protocol)

    def adapt(self, protocol: Protocol) -> None:
        """Add or remove fields, as the task and the options need."""

    @property
    def row(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "DELETE"}


class CriterionForm(RowForm):
    most = MAX_CRITERIA

    question = forms.CharField(label="Question", max_length=200)
    name = _name_field("fluency")
    labels = LinesField("Labels of its own", 2, required=False, help_text="One on each line, or none for the study's.")
    before_source = forms.BooleanField(label="Ask it before the original is shown, as fluency must be", required=False)

    def adapt(self, protocol: Protocol) -> None:
        if not _is_for(protocol, "labels"):
            self.fields["labels"].widget = forms.HiddenInput()

    def clean_name(self) -> str:
        if (name := self.cleaned_data["name"]) in _RESERVED:
            raise forms.ValidationError(f"The page uses the name “{name}” itself. Choose another.")
        return name

    def clean_labels(self) -> list[str]:
        return _checked_labels(self.cleaned_data["labels"])


class CategoryForm(RowForm):
    name = forms.CharField(label="Name", max_length=60)
    description = forms.CharField(label="What it means", max_length=200, required=False)


class PairForm(RowForm):
    original = text_field("Original", 2, 2000)
    compression = text_field("Short version", 2, 2000)


class ExampleForm(PairForm):
    note = text_field("How to judge it, and why", 1, 2000, required=False)


class PracticeForm(PairForm):
    def adapt(self, protocol: Protocol) -> None:
        self.fields |= self.task_fields(protocol)
        if protocol.context:
            self.fields |= {
                side: text_field(f"The sentence {side} the original", 2, 2000, required=False)
                for side in ("before", "after")
            }

    def task_fields(self, protocol: Protocol) -> dict[str, forms.Field]:
        return TASKS[protocol.task].practice_fields(protocol)

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("compression") in self.cleaned_data.get("others", ()):
            self.add_error("others", "The short versions must differ.")
        return self.cleaned_data


class CheckForm(PracticeForm):
    # As released, for a form with no protocol.
    accepted = ScoresField(label="Scores that pass", max_length=40, help_text="Such as: 1, 2")

    def adapt(self, protocol: Protocol) -> None:
        del self.fields["accepted"]
        super().adapt(protocol)

    def task_fields(self, protocol: Protocol) -> dict[str, forms.Field]:
        return TASKS[protocol.task].check_fields(protocol)


class QuestionForm(RowForm):
    text = forms.CharField(label="Question", max_length=300)
    name = _name_field("age_group")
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


ROW_FORMS: dict[str, type[RowForm]] = {
    "own_criteria": CriterionForm,
    "categories": CategoryForm,
    "examples": ExampleForm,
    "questions": QuestionForm,
    "practice": PracticeForm,
    "checks": CheckForm,
}


def row_forms(protocol: Protocol) -> dict[str, type[RowForm]]:
    return {name: form for name, form in ROW_FORMS.items() if _is_for(protocol, name)}


def find_conflict(protocol: Protocol) -> str:
    """What no single field shows to be wrong."""
    for what, rows in (("questions", protocol.questions), ("criteria", protocol.own_criteria)):
        if len({row["name"] for row in rows}) < len(rows):
            return f"Two {what} have the same name in exports."
    if conflict := next(TASKS[protocol.task].conflicts(protocol), ""):
        return conflict
    if protocol.checks and protocol.failures_allowed >= len(protocol.checks):
        return "Raters could fail every attention check. Allow fewer failures, or add a check."
    return ""


class ProtocolForms:
    """The wording form, with a set of rows for each list in the protocol. A list that is not posted stays as it is."""

    def __init__(self, protocol: Protocol, data: Any = None, conditions: Sequence[str] = ()) -> None:
        self.main = WordingForm(data, protocol=protocol, conditions=conditions)
        self.rows = {
            name: forms.formset_factory(
                form, extra=5, can_delete=True, can_delete_extra=False, max_num=form.most, validate_max=True
            )(
                data if data and f"{name}-TOTAL_FORMS" in data else None,
                initial=getattr(protocol, name),
                prefix=name,
                form_kwargs={"protocol": protocol},
            )
            for name, form in row_forms(protocol).items()
        }

    def read(self) -> Protocol | None:
        """The protocol as posted, or None if the forms now show errors."""
        posted = {name: formset for name, formset in self.rows.items() if formset.is_bound}
        if not all([self.main.is_valid(), *(formset.is_valid() for formset in posted.values())]):
            return None
        lists: dict[str, Any] = {
            name: [form.row for form in formset if form.cleaned_data and not form.cleaned_data.get("DELETE")]
            for name, formset in posted.items()
        }
        protocol = self.main.read(lists)
        if conflict := find_conflict(protocol):
            self.main.add_error(None, conflict)
            return None
        return protocol.in_language(self.main.cleaned_data["language"] or protocol.language)
