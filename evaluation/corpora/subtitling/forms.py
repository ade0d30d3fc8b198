from pathlib import PurePath
from typing import Any

from django import forms

from compressor.errors import TerselyError
from compressor.formats import Limits
from compressor.formats.records import clean, visible
from compressor.formats.sources import megabytes
from compressor.formats.subtitles.cues import DEFAULT_CPS, DEFAULT_LINE, MAX_CUES, open_subtitles
from compressor.languages import get_language
from compressor.languages.matching import check_match
from compressor.systems import DEFAULT_SYSTEM
from evaluation.corpora.pickers import as_choices
from evaluation.corpora.systems import usable_systems
from evaluation.corpora.transfer.forms import ENCODING_CHOICES
from evaluation.projects.models import Project

LIMITS = Limits(file_bytes=5_000_000, unpacked_bytes=5_000_000)


class SubtitleForm(forms.Form):
    # It stands first, so that it is known when the file is read.
    encoding = forms.ChoiceField(required=False, choices={"": "Guess"} | ENCODING_CHOICES)
    file = forms.FileField(help_text=f"SRT or WebVTT, of up to {MAX_CUES:,} cues and {megabytes(LIMITS.file_bytes)}.")
    max_cps = forms.FloatField(
        label="Characters a second", required=False, initial=DEFAULT_CPS, min_value=1, max_value=1000
    )
    max_line = forms.IntegerField(
        label="Characters in a line", required=False, initial=DEFAULT_LINE, min_value=1, max_value=1000
    )
    system = forms.ChoiceField(
        initial=DEFAULT_SYSTEM, help_text="The shipped ones are for English. For another language, train your own."
    )

    def __init__(self, project: Project, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.systems, self.language = usable_systems(project), ""
        names = [name for name, each in self.systems.items() if each.load_scorer and not each.endpoint]
        self.fields["system"].choices = as_choices((name, name) for name in names)  # type: ignore[attr-defined]

    def clean_file(self) -> tuple[str, str]:
        """Its name, and its text."""
        upload = self.cleaned_data["file"]
        name = clean(PurePath(upload.name).name)[-200:]
        try:
            subtitles = open_subtitles(upload, name, self.cleaned_data.get("encoding", ""), LIMITS)
        except TerselyError as error:
            raise forms.ValidationError(str(error)) from error
        self.language = subtitles.language
        return name, visible(subtitles.write({}))

    def clean_system(self) -> str:
        name: str = self.cleaned_data["system"]
        try:
            check_match(name, get_language(self.systems[name].language or "en"), self.language)
        except TerselyError as error:
            raise forms.ValidationError(str(error)) from error
        return name

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["max_cps"] or self.cleaned_data["max_line"]):
            raise forms.ValidationError("Give at least one of the two limits.")

    def fields_to_store(self) -> dict[str, Any]:
        name, original = self.cleaned_data["file"]
        chosen = {key: self.cleaned_data[key] for key in ("system", "max_cps", "max_line")}
        return chosen | {"name": name, "original": original}
