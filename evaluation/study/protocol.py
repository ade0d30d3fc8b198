"""What raters are told and asked. A study stores it as JSON, and opening freezes it."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache
from typing import Any

from django.utils import translation

from compressor.languages import get_language

from . import preset

VERSION = 2
OVERALL, GRAMMAR, MEANING = "overall", "grammar", "meaning"
MAX_SCALE_POINTS = 9  # one number key each
SLIDER_TOP = 100
MAX_CRITERIA = 8
MAX_COMMENT = 2000
LANGUAGES = {"en": "English", "de": "German", "fr": "French", "es": "Spanish", "pt": "Portuguese"}

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Protocol:
    title: str = preset.TITLE
    consent: str = preset.CONSENT
    instructions: str = preset.INSTRUCTIONS
    debrief: str = preset.DEBRIEF
    examples: Rows = field(default_factory=preset.EXAMPLES.copy)  # original, compression, note
    questions: Rows = field(default_factory=preset.QUESTIONS.copy)  # name, text, choices, accepted, required
    labels: list[str] = field(default_factory=preset.LABELS.copy)
    prompt: str = preset.PROMPT
    separate_scales: bool = False
    grammar_prompt: str = preset.GRAMMAR_PROMPT
    meaning_prompt: str = preset.MEANING_PROMPT
    trial_comments: bool = False
    final_comment: bool = False
    practice: Rows = field(default_factory=list)  # original, compression; perhaps others, before and after
    checks: Rows = field(default_factory=list)  # the same, and what the task needs to tell a pass
    failures_allowed: int = 0
    fast_seconds: float = 3.0

    task: str = "scales"
    language: str = "en"  # of the pages; the sentences have their own
    own_criteria: Rows = field(default_factory=list)  # name, question, labels, before_source; they replace the prompts
    reveal: bool = True  # The compression waits for a press.
    context: bool = False  # The neighbouring sentences show.
    strike: bool = False  # Deleted words are struck out.
    slider: bool = False
    ties: bool = True
    baseline: str = ""  # The name of the condition that is in every pair.
    set_size: int = 4
    categories: Rows = field(default_factory=list)  # name, description
    severities: list[str] = field(default_factory=list)
    screens_platforms: bool = True  # Otherwise a platform's raters finish whatever they answer, and are excluded.

    @classmethod
    def of(cls, name: str = preset.PAPER, language: str = "en") -> "Protocol":
        """A preset for sentences in that language, which is also that of the pages if they have it."""
        spoken = get_language(language)
        questions = [row | {"text": preset.NATIVE_QUESTION.format(spoken.name)} for row in preset.QUESTIONS]
        protocol = cls(**deepcopy(preset.PRESETS[name].fields), questions=questions, screens_platforms=False)
        return protocol.in_language(spoken.code if spoken.code in LANGUAGES else "en")

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Protocol":
        return cls(**{name: value for name, value in stored.items() if name != "version"})

    def as_json(self) -> dict[str, Any]:
        return {"version": self.version, **asdict(self)}

    @classmethod
    def newer_fields(cls) -> list[str]:
        """Version 1 lacks the fields from `task` on, whose defaults mean what it meant."""
        names = [each.name for each in fields(cls)]
        return names[names.index("task") :]

    @property
    def version(self) -> int:
        """The oldest that can hold it."""
        default = Protocol()
        is_new = any(getattr(self, name) != getattr(default, name) for name in self.newer_fields())
        return VERSION if is_new else 1

    @property
    def criteria(self) -> dict[str, str]:
        """Each criterion's name, and its question."""
        if self.own_criteria:
            return {row["name"]: row["question"] for row in self.own_criteria}
        if self.separate_scales:
            return {GRAMMAR: self.grammar_prompt, MEANING: self.meaning_prompt}
        return {OVERALL: self.prompt}

    @property
    def early_criteria(self) -> list[str]:
        """Those asked before the source is shown."""
        return [row["name"] for row in self.own_criteria if row["before_source"]]

    @property
    def has_two_steps(self) -> bool:
        """A trial holds something back at first: the source until some criteria are answered, or else the outputs."""
        return len(self.early_criteria) < len(self.criteria) if self.early_criteria else self.reveal

    @property
    def first_criteria(self) -> list[str]:
        """Those answered in the first of two steps."""
        return self.early_criteria if self.has_two_steps else []

    @property
    def last_criteria(self) -> list[str]:
        """Those whose answers end a trial."""
        first = self.first_criteria
        return [name for name in self.criteria if name not in first]

    @property
    def scale(self) -> range:
        return range(SLIDER_TOP + 1) if self.slider else range(1, len(self.labels) + 1)

    def labels_of(self, criterion: str) -> list[str]:
        return next((row["labels"] for row in self.own_criteria if row["name"] == criterion), None) or self.labels

    @property
    def screening_questions(self) -> Rows:
        return [question for question in self.questions if question["accepted"]]

    def screens_out(self, answers: dict[str, str]) -> bool:
        return any(answers.get(question["name"]) not in question["accepted"] for question in self.screening_questions)

    def restarted(self, name: str) -> "Protocol":
        """Another preset, keeping what does not depend on the task."""
        fresh, consent = Protocol.of(name, self.language), self.consent
        if any(consent == Protocol.of(each, self.language).consent for each in preset.PRESETS):
            consent = fresh.consent
        kept = {name: getattr(self, name) for name in ("questions", "screens_platforms", "debrief", "final_comment")}
        return replace(fresh, consent=consent, **kept)

    def in_language(self, language: str) -> "Protocol":
        """With every paragraph that is still a preset's translated. The researcher's own words stay."""
        new = _translations(language)
        return replace(self._reworded({text: new[key] for key, text in self._texts.items()}), language=language)

    def fitted(self) -> "Protocol":
        """The paper's instructions and examples speak of one score after a press. Make them fit the options."""
        is_papers = self.reveal and not (self.own_criteria or self.separate_scales)
        other = preset.TWO_SCALE_STEPS if self.separate_scales and not self.own_criteria else preset.ANY_SCALE_STEPS
        steps = (preset.ONE_SCALE_STEPS, preset.TWO_SCALE_STEPS, preset.ANY_SCALE_STEPS)
        swaps = dict.fromkeys(steps, preset.ONE_SCALE_STEPS if is_papers else other)
        if len(self.criteria) > 1:
            notes = ([example["note"] for example in each] for each in (preset.EXAMPLES, preset.SCORELESS_EXAMPLES))
            swaps.update(zip(*notes, strict=True))
        return self._reworded({self._texts[old]: self._texts[new] for old, new in swaps.items()})

    @property
    def _texts(self) -> dict[str, str]:
        return _translations(self.language)

    def _reworded(self, swaps: dict[str, str]) -> "Protocol":
        # These hold a condition's name and the researcher's sentences, which may look like a preset's words.
        own = {"baseline": self.baseline, "practice": self.practice, "checks": self.checks}
        return Protocol(**_map_paragraphs(asdict(self), lambda text: swaps.get(text, text)) | own)


def _map_paragraphs(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _map_paragraphs(each, change) for name, each in value.items()}
    if isinstance(value, list):
        return [_map_paragraphs(each, change) for each in value]
    return "\n\n".join(map(change, value.split("\n\n"))) if isinstance(value, str) and value else value


@cache
def _translations(language: str) -> dict[str, str]:
    """Every paragraph of the presets, by its English."""
    found: dict[str, str] = {}
    texts = [asdict(Protocol()), preset.TWO_SCALE_STEPS, preset.ANY_SCALE_STEPS, preset.TRANSLATED_QUESTIONS]
    with translation.override(language):
        for each in (*texts, *(each.fields for each in preset.PRESETS.values())):
            _map_paragraphs(each, lambda text: found.setdefault(text, translation.gettext(text)))
    return found


def paper_preset() -> dict[str, Any]:
    return Protocol.of().as_json()
