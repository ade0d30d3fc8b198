from typing import Any

from django import forms
from django.db.models import QuerySet

from evaluation.corpora.models import Corpus, Gold, Run
from evaluation.projects.models import Project, User

from .models import AnnotationJob, Annotator, Assignment

MAX_COMMENT_CHARS = 2000
MAX_GUIDELINES_CHARS = 50_000
MAX_COUNT = 2**31 - 1


def members(project: Project) -> QuerySet[User]:
    return User.objects.filter(memberships__project=project).order_by("username")


class SettingsForm(forms.Form):
    per_sentence = forms.IntegerField(
        label="Compressions of each sentence", min_value=1, max_value=20, initial=1,
        help_text="Each is written by a different annotator.",
    )  # fmt: skip
    overlap = forms.IntegerField(
        label="Overlap (%)", min_value=0, max_value=100, initial=0,
        help_text="This share of the sentences, in whole documents, goes to one more annotator, to measure agreement.",
    )  # fmt: skip
    suggestion = forms.ModelChoiceField(
        Run.objects.none(), label="Start each sentence from", required=False,
        empty_label="The whole sentence (recommended)",
        help_text="Starting from a system's output is quicker, but biases the gold towards it. Exports say so.",
    )  # fmt: skip
    meaning_hints = forms.BooleanField(
        label="Hint when a deletion changes the meaning", required=False,
        help_text="Such as a dropped “allegedly” or “at least”. It never stops an answer, but it does steer the gold.",
    )  # fmt: skip

    def __init__(self, corpus: Corpus, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        if not corpus.is_english:
            del self.fields["meaning_hints"]
        self.fields["suggestion"].queryset = corpus.runs.visible().order_by("name")  # type: ignore[attr-defined]

    def clean_overlap(self) -> float:
        return self.cleaned_data["overlap"] / 100


class StartForm(SettingsForm):
    users = forms.ModelMultipleChoiceField(
        User.objects.none(), label="Annotators", required=False, widget=forms.CheckboxSelectMultiple,
        help_text="You can invite more by link once annotation has started.",
    )  # fmt: skip
    calibration_documents = forms.IntegerField(
        label="Documents in the calibration round", min_value=0, max_value=1000, initial=0,
        help_text="Everyone does the first documents, then sees the others' versions. Agreement leaves them out. "
        "A long document counts as several passages of up to 20 sentences.",
    )  # fmt: skip
    field_order = ["users", "per_sentence", "overlap", "calibration_documents"]

    def __init__(self, corpus: Corpus, data: Any) -> None:
        super().__init__(corpus, data, {})
        self.fields["users"].queryset = members(corpus.project)  # type: ignore[attr-defined]


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label="Guidelines", max_length=MAX_GUIDELINES_CHARS, widget=forms.Textarea({"rows": 26, "dir": "auto"}),
        help_text="In Markdown. Write ~~these words~~ to strike them through in an example.",
    )  # fmt: skip
    base = forms.IntegerField(widget=forms.HiddenInput)

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n")


class AddForm(forms.Form):
    user = forms.ModelChoiceField(User.objects.none(), label="A member of the project", empty_label=None)

    def __init__(self, job: AnnotationJob, data: Any = None) -> None:
        super().__init__(data)
        self.candidates = members(job.corpus.project).exclude(
            pk__in=job.annotators.filter(active=True, takes_more=True).values("user")
        )
        self.fields["user"].queryset = self.candidates  # type: ignore[attr-defined]


class InviteForm(forms.Form):
    places = forms.IntegerField(label="How many people", min_value=1, max_value=100, initial=3)


class ReassignForm(forms.Form):
    to = forms.ModelChoiceField(Annotator.objects.none(), label="Move to", empty_label=None)
    documents = forms.ModelMultipleChoiceField(Assignment.objects.none(), label="Documents", required=False)

    def __init__(self, annotator: Annotator, data: Any = None) -> None:
        super().__init__(data)
        self.others = annotator.job.annotators.filter(active=True).exclude(pk=annotator.pk).select_related("source")
        self.fields["to"].queryset = self.others.order_by("source__name")  # type: ignore[attr-defined]
        self.fields["documents"].queryset = annotator.assignments.unfinished()  # type: ignore[attr-defined]


class TypedText(forms.CharField):
    """Text from a script. What no database can store is taken out, since refusing it would lose the whole answer."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\0", "").encode(errors="replace").decode()


class SaveForm(forms.Form):
    """The fields of `answers.Save`, but for `kept`, which is checked against the sentence."""

    tab = forms.SlugField(max_length=64)
    edit = forms.IntegerField(min_value=0, max_value=MAX_COUNT)
    base = forms.IntegerField(min_value=0, max_value=MAX_COUNT)
    status = forms.ChoiceField(choices=Gold.Status.choices)
    flagged = forms.BooleanField(required=False)
    comment = TypedText(required=False, strip=False, max_length=MAX_COMMENT_CHARS)
    seconds = forms.FloatField(required=False, min_value=0, max_value=MAX_COUNT)
    guidelines_version = forms.IntegerField(required=False, min_value=1)
    suggested_by = TypedText(required=False, max_length=100)


class DecisionForm(forms.Form):
    kept = forms.RegexField(r"^(\d{1,5}( \d{1,5})*)?$", required=False, widget=forms.HiddenInput)
    base = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    skip = forms.BooleanField(required=False)
    comment = forms.CharField(label="Note (optional)", required=False, max_length=MAX_COMMENT_CHARS)

    def clean_kept(self) -> list[int]:
        return [int(index) for index in self.cleaned_data["kept"].split()]


def first_error(form: forms.Form) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form.fields[name].label or name}: {errors[0]}"
