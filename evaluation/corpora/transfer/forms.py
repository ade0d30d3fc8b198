from typing import Any

from django import forms
from django.core.files.base import ContentFile

from compressor.formats import FORMATS, GOLD_FORMATS, Guesses, ReadOptions
from compressor.formats.encoding import ENCODINGS
from compressor.formats.records import NO_COLUMN, SEPARATORS, clean
from compressor.languages import marked_language
from evaluation.corpora.models import Corpus, Document, GoldSource, Run

from .exporting import ALL_ANNOTATORS
from .listing import LIST_FORMATS
from .output_import import OutputSettings
from .preparing import SPLIT_FROM_FILE, ImportSettings

TOKENS = {"raw": "Ordinary text", "spaced": "Already tokenised"}
ENCODING_CHOICES = {name: name for name in (*ENCODINGS, "windows-1250", "mac-roman", "iso-8859-7")}
SPLITS = [(split, split) for split in Document.Split.values]


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [super(FilesField, self).clean(file, initial) for file in data or ()]


class LooseChoices(forms.MultipleChoiceField):
    """The choices are the file's columns, which are known only once the form has said how to read it."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True


class UploadForm(forms.Form):
    file = FilesField(required=False, label="File", help_text="Several files, or a zip, make one corpus.")
    targets = FilesField(
        required=False,
        label="Compressions",
        help_text="Plain text in which each line compresses the same line of the file above; one file per annotator.",
    )
    text = forms.CharField(required=False, widget=forms.Textarea({"rows": 6, "dir": "auto"}), strip=False)

    def clean(self) -> None:
        files, text = self.cleaned_data.get("file"), self.cleaned_data.get("text", "")
        if not self.errors and bool(files) == bool(text.strip()):
            raise forms.ValidationError("Choose a file or paste some text" + (", not both." if files else "."))
        self.cleaned_data["file"] = files or [ContentFile(text.encode(), "pasted text.txt")]


class OutputUploadForm(UploadForm):
    targets = None  # type: ignore[assignment]
    file = forms.FileField(required=False, label="File")  # type: ignore[assignment]

    def clean_file(self) -> list[Any]:
        return [file] if (file := self.cleaned_data["file"]) else []


def _select(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, strip=False, widget=forms.Select)


class ReadingForm(forms.Form):
    """A field for each of the reader's guesses. An empty one leaves it to guess."""

    format = _select("Format")
    encoding = _select("Encoding")
    separator = _select("Separator")
    sheet = _select("Sheet")
    header_line = forms.IntegerField(label="Header line", required=False, min_value=0)
    max_cps = forms.FloatField(
        label="Characters a second", required=False, min_value=1, help_text="For each sentence's budget; 17 if empty."
    )
    text_column = _select("Column of sentences")
    compression_columns = LooseChoices(label="Columns of compressions", required=False)
    id_column = _select("Column of ids")
    document_column = _select("Column of documents")
    split_column = _select("Column of splits")

    def reading(self) -> ReadOptions:
        values = {name: self.cleaned_data[name] for name in ReadingForm.base_fields if self.cleaned_data.get(name)}
        values["header_line"] = self.cleaned_data.get("header_line")
        return ReadOptions(**values | {"compression_columns": tuple(values.get("compression_columns", ()))})

    def offer(self, guesses: Guesses) -> list[forms.BoundField]:
        """Fill in the choices from what the reader found, and return the fields that apply to this file."""
        columns = {name: name[:60] for name in guesses.columns}
        choices = {
            "format": FORMATS if guesses.format != "parallel" else {},
            "encoding": ENCODING_CHOICES if guesses.format != "xlsx" else {},
            "separator": SEPARATORS if guesses.format == "csv" else {},
            "sheet": {name: name for name in guesses.sheets} if len(guesses.sheets) > 1 else {},
            "text_column": columns,
            "id_column": columns and columns | {NO_COLUMN: "None: count the rows"},
            "document_column": columns and columns | {NO_COLUMN: "None: each sentence stands alone"},
            "split_column": columns and columns | {NO_COLUMN: "None"},
        }
        shown = {name for name, found in choices.items() if name in self.fields and (found or self[name].value())}
        for name in shown:
            guess, value = getattr(guesses, name), self[name].value()
            label = "Guess again" if value else f"Guessed: {choices[name].get(guess, guess or 'none')}"
            self.fields[name].widget.choices = {"": label} | ({value: value} if value else {}) | choices[name]
        if guesses.format in ("csv", "xlsx"):
            shown.add("header_line")
            self.fields["header_line"].widget.attrs["placeholder"] = f"Guessed: {guesses.header_line or 0}"
        if guesses.format == "subtitles":
            shown.add("max_cps")
        if "compression_columns" in self.fields and columns:
            shown.add("compression_columns")
            self._offer_compressions(guesses, columns)
        return [self[name] for name in ReadingForm.base_fields if name in shown]

    def _offer_compressions(self, guesses: Guesses, columns: dict[str, str]) -> None:
        field, ticked = self.fields["compression_columns"], self["compression_columns"].value() or []
        others = {name: label for name, label in columns.items() if name != guesses.text_column}
        field.widget.choices = {name: name for name in ticked} | others | {NO_COLUMN: "None"}
        if not ticked:
            guessed = ", ".join(guesses.compression_columns) or "none"
            self["compression_columns"].help_text = f"Guessed: {guessed}. Tick to choose others."

    def clean_name(self) -> str:
        return clean(self.cleaned_data["name"])


class ImportForm(ReadingForm):
    name = forms.CharField(label="Name of the corpus", max_length=100)
    language = forms.CharField(
        required=False,
        max_length=20,
        help_text="A code such as en or de. It decides how the text is split, printed and compressed.",
    )
    tokens = forms.ChoiceField(required=False, choices={"": "Guess"} | TOKENS)
    split = forms.ChoiceField(
        label="Train, dev or test",
        required=False,
        choices=[
            (SPLIT_FROM_FILE, "As the file or its name says"),
            ("", "No split"),
            *((split, f"All {split}") for split in Document.Split.values),
        ],
    )
    non_deletions = forms.ChoiceField(
        label="A compression that is no deletion of its sentence",
        choices={"keep": "Keep it as free text", "skip": "Skip it, and its sentence if that has no other"},
        widget=forms.RadioSelect,
    )
    stand_alone = forms.BooleanField(label="Each sentence is a document of its own", required=False)
    renumber = forms.BooleanField(label="Number the sentences, ignoring any ids", required=False)
    skip_bad_rows = forms.BooleanField(label="Skip unreadable rows, and list them", required=False)
    allow_duplicate = forms.BooleanField(label="Import this file a second time", required=False)

    def clean_language(self) -> str:
        typed = self.cleaned_data["language"]
        if typed and not marked_language(typed):
            raise forms.ValidationError("Give a code such as en, de or pt-BR.")
        return marked_language(typed)

    def show_guesses(self, pretokenized: bool | None, language: str) -> None:
        self.fields["language"].widget.attrs["placeholder"] = language and f"Guessed: {language}"
        if pretokenized is not None and not self["tokens"].value():
            guess = TOKENS["spaced" if pretokenized else "raw"]
            self.fields["tokens"].widget.choices = {"": f"Guessed: {guess}"} | TOKENS

    def settings(self) -> ImportSettings:
        """From the fields that are valid, so that a missing name does not stop a preview."""
        values = self.cleaned_data
        ignored = {"document_column": values["stand_alone"], "id_column": values["renumber"]}
        values |= {column: NO_COLUMN for column, is_ignored in ignored.items() if is_ignored}
        return ImportSettings(
            name=values.get("name", ""),
            language=values.get("language", ""),
            pretokenized={"raw": False, "spaced": True}.get(values.get("tokens", "")),
            split=values.get("split", SPLIT_FROM_FILE),
            keep_non_deletions=values.get("non_deletions") != "skip",
            skip_bad_rows=values["skip_bad_rows"],
            allow_duplicate=values["allow_duplicate"],
            reading=self.reading(),
        )


class OutputForm(ReadingForm):
    compression_columns = document_column = split_column = None  # type: ignore[assignment]
    text_column = _select("Column of outputs")
    name = forms.CharField(label="Name of the system", max_length=100)
    split = forms.ChoiceField(label="Sentences", required=False, choices=[("", "All"), *SPLITS])
    join = forms.ChoiceField(
        required=False, choices={"": "By id, if the file has ids", "id": "By id", "line": "By line"}
    )
    model = forms.CharField(required=False, max_length=200, help_text="With its version or date, for an LLM.")
    prompt = forms.CharField(required=False, max_length=50_000, widget=forms.Textarea({"rows": 3}))
    notes = forms.CharField(
        label="Other settings",
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Temperature, seed, checkpoint: whatever a reader needs to repeat the run.",
    )
    allow_duplicate = forms.BooleanField(label="Import this file a second time", required=False)

    def settings(self) -> OutputSettings:
        names = ("name", "split", "join", "model", "prompt", "notes")
        values = {name: self.cleaned_data.get(name, "") for name in names}
        return OutputSettings(**values, allow_duplicate=self.cleaned_data["allow_duplicate"], reading=self.reading())


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        choices={name: kind.label for name, kind in GOLD_FORMATS.items()}, initial="jsonl", widget=forms.RadioSelect
    )
    gold = forms.ChoiceField(required=False)
    split = forms.ChoiceField(label="Sentences", required=False, choices=[("", "All"), *SPLITS])
    set_aside = forms.BooleanField(
        label="Only the sentences that were set aside",
        required=False,
        help_text="Those that were excluded, split or merged, with the gold that they had.",
    )

    def __init__(self, corpus: Corpus, data: Any = None) -> None:
        super().__init__(data)
        sources = corpus.gold_sources.order_by("kind", "pk")
        self.fields["gold"].choices = [(ALL_ANNOTATORS, "All annotators")] + [  # type: ignore[attr-defined]
            ("adjudicated", "The adjudicated version")
            if source.kind == GoldSource.Kind.ADJUDICATED
            else (source.name, f"Only {source.name}")
            for source in sources
        ]


class ListForm(forms.Form):
    """The sentences alone, or with one system's outputs."""

    prefix = "list"
    run = forms.ModelChoiceField(
        Run.objects.none(), label="Outputs", required=False, empty_label="None: the sentences alone"
    )
    format = forms.ChoiceField(choices=LIST_FORMATS, initial="jsonl")
    split = forms.ChoiceField(label="Sentences", required=False, choices=[("", "All"), *SPLITS])

    def __init__(self, corpus: Corpus, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["run"].queryset = corpus.runs.visible().order_by("name")  # type: ignore[attr-defined]


class SplitForm(forms.Form):
    dev = forms.IntegerField(label="Dev (%)", min_value=0, max_value=100, initial=10)
    test = forms.IntegerField(label="Test (%)", min_value=0, max_value=100, initial=10)
    seed = forms.IntegerField(min_value=0, max_value=2**31, initial=1)
