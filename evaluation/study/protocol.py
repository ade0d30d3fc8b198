"""What raters are told and asked. A study stores it as JSON, and opening freezes it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from . import preset

VERSION = 1
OVERALL, GRAMMAR, MEANING = "overall", "grammar", "meaning"
MAX_SCALE_POINTS = 9  # one number key each
MAX_COMMENT = 2000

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
    practice: Rows = field(default_factory=list)  # original, compression
    checks: Rows = field(default_factory=list)  # original, compression, accepted (scores)
    failures_allowed: int = 0
    fast_seconds: float = 3.0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Protocol":
        return cls(**{name: value for name, value in stored.items() if name != "version"})

    def as_json(self) -> dict[str, Any]:
        return {"version": VERSION, **asdict(self)}

    @property
    def criteria(self) -> dict[str, str]:
        """Each scale's name, and the question above it."""
        if self.separate_scales:
            return {GRAMMAR: self.grammar_prompt, MEANING: self.meaning_prompt}
        return {OVERALL: self.prompt}

    @property
    def scale(self) -> range:
        return range(1, len(self.labels) + 1)

    def screens_out(self, answers: dict[str, str]) -> bool:
        return any(
            question["accepted"] and answers.get(question["name"]) not in question["accepted"]
            for question in self.questions
        )


def paper_preset() -> dict[str, Any]:
    return Protocol().as_json()
