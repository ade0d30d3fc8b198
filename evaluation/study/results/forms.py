from typing import Any

from django import forms
from django.http import QueryDict

from evaluation.stats.settings import Settings

from ..exports.codebook import imported_columns
from ..models import Study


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
        if study.imported and not {"rate", "first_rate"} & set(imported_columns(study)):
            del self.fields["rate"]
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


def __getattr__(name: str) -> Any:
    """The released path of two names in `planning`, which is slow to import."""
    if name not in ("DEVIATIONS", "PlannerForm"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import planning

    return getattr(planning, name)
