from typing import Any

from django import forms
from django.core.validators import URLValidator

from ...exits import EXITS
from ...models import Study
from ...volunteers.enrolment import MAX_RATERS


class RecruitmentForm(forms.Form):
    target_raters = forms.IntegerField(
        label="Most raters (optional)",
        min_value=1,
        max_value=MAX_RATERS,
        required=False,
        help_text="With this many finished or under way, newcomers hear that the study is full. "
        "Those whom a platform sends are let in until this many have finished, since they replace somebody.",
    )
    timeout_minutes = forms.IntegerField(
        label="Free a place after (idle minutes)",
        min_value=1,
        max_value=43_200,
        help_text="Somebody who comes back later still keeps their list and their scores.",
    )
    id_parameter = forms.RegexField(
        r"\A[A-Za-z][A-Za-z0-9_-]*\Z",
        strip=True,
        max_length=50,
        label="The link's parameter that holds the id",
        help_text="PROLIFIC_PID for Prolific. The parameter “participant” always works too.",
    )
    id_required = forms.BooleanField(label="Ask for the id if the link has none", required=False)
    forward_at_once = forms.BooleanField(
        label="Redirect to these addresses at once, and not by a button",
        required=False,
        help_text="Raters then miss the debrief. If they open the link again, they see it and can withdraw. "
        "A page that asks for a final comment still waits.",
    )

    def __init__(self, study: Study, data: Any = None) -> None:
        super().__init__(data, initial=self.flatten(self.settings_of(study)))
        for way, texts in EXITS.items():
            self.fields[f"{way}_code"] = forms.CharField(
                max_length=100, required=False, widget=forms.TextInput({"aria-label": f"Code: {texts.label}"})
            )
            self.fields[f"{way}_url"] = forms.CharField(
                max_length=1000,
                required=False,
                validators=[URLValidator(["https", "http"], message="Give a whole address, from https:// on.")],
                widget=forms.URLInput({"aria-label": f"Address: {texts.label}"}),
            )

    @classmethod
    def settings_of(cls, study: Study) -> dict[str, Any]:
        return {name: getattr(study, name) for name in (*cls.base_fields, "exits")}

    @staticmethod
    def flatten(settings: dict[str, Any]) -> dict[str, Any]:
        exits = settings.get("exits", {})
        return settings | {f"{way}_{part}": value for way in exits for part, value in exits[way].items()}

    @property
    def exit_rows(self) -> list[tuple[str, forms.BoundField, forms.BoundField]]:
        return [(texts.label, self[f"{way}_code"], self[f"{way}_url"]) for way, texts in EXITS.items()]

    @property
    def settings(self) -> dict[str, Any]:
        """The study's fields, as posted."""
        data = self.cleaned_data
        exits = {way: {part: data[f"{way}_{part}"] for part in ("code", "url")} for way in EXITS}
        used = {way: parts for way, parts in exits.items() if any(parts.values())}
        return {name: data[name] for name in self.base_fields} | {"exits": used}
