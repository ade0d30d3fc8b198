from typing import Any

from django import forms
from django.http import QueryDict

from evaluation.projects.models import Project
from evaluation.stats.settings import Settings

from ..design.drafts import MAX_CONDITIONS
from ..models import Study
from ..protocol import MAX_SCALE_POINTS

DEVIATIONS = ("rater", "sentence", "sentence_system", "rater_system")


class SelectionForm(forms.Form):
    """Which scores to analyse. It offers only the choices that the study has."""

    criterion = forms.ChoiceField(required=False)
    corpus = forms.ChoiceField(required=False)
    raters = forms.ChoiceField(
        required=False,
        choices={"finished": "Finished", "included": "Also unfinished", "all": "Also unfinished and excluded"},
    )
    rate = forms.BooleanField(required=False, label="Compare at equal compression rate")

    def __init__(self, study: Study, query: QueryDict) -> None:
        super().__init__(query)
        self.criteria = sorted(study.protocol.criteria)
        corpora = sorted(study.items.order_by().values_list("corpus", flat=True).distinct())
        self._offer("criterion", [(name, name.capitalize()) for name in self.criteria], if_several=self.criteria)
        self._offer("corpus", [("", "All"), *zip(corpora, corpora, strict=True)], if_several=corpora)

    def _offer(self, name: str, choices: list[tuple[str, str]], if_several: list[str]) -> None:
        if len(if_several) > 1:
            self.fields[name] = forms.ChoiceField(required=False, choices=choices)
        else:
            del self.fields[name]

    def settings(self) -> Settings:
        """A bad choice counts as the default, and the form shows its error."""
        self.full_clean()
        chosen = self.cleaned_data
        return Settings(
            covariates=("rate",) if chosen.get("rate") else (),
            raters=chosen.get("raters") or Settings.raters,
            criterion=chosen.get("criterion") or self.criteria[0],
            corpus=chosen.get("corpus", ""),
        )


def _deviation(label: str, initial: float, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=0, max_value=5, help_text=help_text)


class PlannerForm(forms.Form):
    difference = forms.FloatField(
        label="Smallest difference that matters",
        initial=0.5,
        min_value=0,
        help_text="Between two systems' mean scores, in points of the scale.",
    )
    systems = forms.IntegerField(label="Conditions", initial=4, min_value=2, max_value=MAX_CONDITIONS)
    raters = forms.IntegerField(initial=56, min_value=2, max_value=2000)
    sentences = forms.IntegerField(initial=40, min_value=2, max_value=2000, help_text="Each rater rates them all.")
    pilot: "forms.ModelChoiceField[Study]" = forms.ModelChoiceField(
        Study.objects.none(),
        required=False,
        empty_label="None: use the assumptions",
        help_text="An earlier study, whose fitted model then replaces the assumptions.",
    )
    points = forms.IntegerField(label="Points on the scale", initial=5, min_value=2, max_value=MAX_SCALE_POINTS)
    rater = _deviation("SD of raters", 0.7, "Some are stricter than others.")
    sentence = _deviation("SD of sentences", 0.5, "Some are harder to compress.")
    sentence_system = _deviation("SD of sentence by system", 0.8, "Sentences suit systems differently.")
    rater_system = _deviation("SD of rater by system", 0.3, "Raters prefer different systems.")

    def __init__(self, project: Project, query: QueryDict) -> None:
        """Whatever the address leaves out takes its default, so a link may give only the sizes."""
        defaults: dict[str, Any] = {name: field.initial for name, field in self.base_fields.items()}
        super().__init__(defaults | query.dict())
        self.fields["pilot"].queryset = project.studies.exclude(status=Study.Status.DRAFT)  # type: ignore[attr-defined]

    def study_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("difference", "systems", "raters", "sentences", "pilot")]

    def assumption_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("points", *DEVIATIONS)]
