from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from compressor.languages import get_language
from compressor.wording import count
from evaluation.corpora.models import Corpus
from evaluation.corpora.naming import MAX_NAME
from evaluation.projects.access import SignedInRequest, requires
from evaluation.projects.models import Project, Role
from evaluation.projects.pages import ask_before_deleting

from .jobs import DEFAULT_NAME, delete_trained, has_splits, names_in, start_training, training_gold, usable_gold


class TrainingForm(forms.Form):
    corpora = forms.TypedMultipleChoiceField(
        label="Gold to learn from",
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one corpus."},
    )
    name = forms.CharField(required=False, max_length=MAX_NAME, widget=forms.TextInput({"placeholder": DEFAULT_NAME}))

    def __init__(self, project: Project, data: Any = None) -> None:
        super().__init__(data)
        self.project = project
        corpora = project.corpora.visible().order_by("name")
        parsed = [corpus for corpus in corpora if get_language(corpus.language).parser]
        self.unparsed = [corpus for corpus in corpora if corpus not in parsed]
        sizes = {corpus: training_gold(corpus).values("sentence").distinct().count() for corpus in parsed}
        self.offered = {corpus.pk: corpus for corpus, size in sizes.items() if size}
        self.held_out = [corpus for corpus, size in sizes.items() if not size and usable_gold(corpus, "").exists()]
        choices = [(pk, _label(corpus, sizes[corpus])) for pk, corpus in self.offered.items()]
        self.fields["corpora"].choices = choices  # type: ignore[attr-defined]
        most = max(sizes, key=sizes.__getitem__, default=None)
        self.initial = {
            "corpora": [pk for pk, each in self.offered.items() if most and _language(each) == _language(most)]
        }

    def clean_corpora(self) -> list[Corpus]:
        corpora = [self.offered[pk] for pk in dict.fromkeys(self.cleaned_data["corpora"])]
        if len(languages := sorted(set(map(_language, corpora)))) > 1:
            raise forms.ValidationError(f"A system learns one language, and these are in {' and '.join(languages)}.")
        return corpora

    def clean_name(self) -> str:
        if self.cleaned_data["name"] in names_in(self.project):
            raise forms.ValidationError("A system has that name already.")
        return self.cleaned_data["name"]


def _language(corpus: Corpus) -> str:
    return get_language(corpus.language).name


def _label(corpus: Corpus, size: int) -> str:
    part = " in the train split" if has_splits(corpus) else ""
    language = "" if corpus.is_english else f" ({_language(corpus)})"
    return f"{corpus.name}{language}: {count(size, 'sentence')}{part}"


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def trained_systems(request: SignedInRequest, project: Project) -> HttpResponse:
    form = TrainingForm(project, request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(start_training(project, user=request.user, **form.cleaned_data))
    return render(request, "corpora/trained.html", {"form": form, "systems": project.trained_systems.order_by("-pk")})


@requires(Role.RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
def delete_system(request: SignedInRequest, project: Project, trainedsystem_id: int) -> HttpResponse:
    system = get_object_or_404(project.trained_systems, pk=trainedsystem_id)
    what, back = f"the trained system “{system.name}”", reverse("corpora:trained", args=[project.slug])
    if request.method != "POST":
        return ask_before_deleting(request, what, {"trained models (the runs made with it stay)": 1}, back)
    delete_trained(system, request.user)
    messages.success(request, f"Deleted {what}.")
    return redirect(back)
