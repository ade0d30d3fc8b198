"""What a volunteer sees. The researcher's preview draws the same screens."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Any, TypedDict

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from compressor.languages import get_language

from ..exits import EXITS, WAITS, fill_in_id
from ..models import Stimulus, Study
from ..protocol import MAX_COMMENT, Protocol
from ..tasks import Trial, distinct
from ..tasks.base import LETTERS
from .forms import JoinForm, read_comment


def _blank(name: str) -> str:
    """Stands for a rater's own value in a page that is drawn for all. No text can look like it once it is escaped."""
    return SafeString(f"<?{name}>")


_ANY_TICKET = _blank("ticket")


def _filled(html: str, ticket: str, urls: dict[str, str]) -> str:
    for name, value in (urls | {"ticket": ticket}).items():
        html = html.replace(_blank(name), escape(value))
    return html


def _heading(protocol: Protocol, done: int, total: int) -> str:
    practice = len(protocol.practice)
    if done < practice:
        return gettext("Practice %(number)d of %(count)d") % {"number": done + 1, "count": practice}
    return gettext("Sentence %(number)d of %(count)d") % {"number": done + 1 - practice, "count": total - practice}


@dataclass
class Step:
    """A rater's place within a trial. A text that is held back reaches no template and no reply."""

    study: Study
    ticket: str
    done: int
    total: int
    trial: Trial
    is_revealed: bool
    entered: QueryDict = field(default_factory=QueryDict)  # what they posted for this step, if it was not stored

    def state(self) -> dict[str, Any]:
        """All that the browser learns about the trial."""
        protocol = self.study.protocol
        is_first = protocol.has_two_steps and not self.is_revealed
        asks_first = is_first and bool(protocol.early_criteria)
        hides_source = bool(protocol.early_criteria) and (is_first or not protocol.has_two_steps)
        outputs = [] if is_first and not asks_first else [each.compression for each in distinct(self.trial)]
        return {
            "ticket": self.ticket,
            "heading": _heading(protocol, self.done, self.total),
            "done": self.done,
            "total": self.total,
            "language": self.trial[0].language,
            "original": None if hides_source else self.trial[0].original,
            "compression": outputs[0] if outputs else None,
            "outputs": outputs,
            "criteria": protocol.first_criteria if asks_first else protocol.last_criteria,
            "step": "reveal" if is_first else "score",
        }

    def context(self) -> dict[str, Any]:
        protocol, task, state = self.study.protocol, self.study.task, self.state()
        shown, questions = distinct(self.trial) if state["outputs"] else [], protocol.criteria
        strikes = protocol.strike and state["original"] is not None
        waits = protocol.reveal and not protocol.early_criteria
        has_comment = protocol.trial_comments and (state["step"] == "score" or not shown)
        return {
            "protocol": protocol,
            "trial": state,
            "direction": "rtl" if get_language(state["language"]).code in settings.LANGUAGES_BIDI else "auto",
            "neighbours": state["original"] and self.trial[0].context,
            "is_comparison": len(self.trial) > 1,
            "outputs": [
                {"letter": letter, "text": output.compression, "struck": strikes and _struck(output)}
                for letter, output in zip(LETTERS, shown, strict=False)
            ],
            "widget_template": task.template,
            "questions": [
                {"name": name, "prompt": questions[name], **task.widget(protocol, shown, name, self.entered)}
                for name in state["criteria"]
            ],
            "has_comment": has_comment,
            "comment": read_comment(self.entered),
            "max_comment": MAX_COMMENT,
            "is_amended": "amend" in self.entered,
            "is_second_step": self.is_revealed and "amend" not in self.entered,
            "waits_for_press": waits,
            # Only after a press that showed the outputs: the second half of a double tap must answer nothing.
            "is_instant": waits and task.is_one_press(protocol) and not has_comment and len(questions) == 1,
        }

    def as_json(self, context: dict[str, Any], notice: str = "") -> JsonResponse:
        """For the script: the state, and the parts of the page that show it."""
        if self.entered or "preview" in context:
            html = self.draw(context)
        else:
            drawn = _drawn(self.study.token, self.study, tuple(self.trial), self.is_revealed, *context["urls"])
            html = _filled(drawn, self.ticket, context["urls"])
        return JsonResponse({"trial": self.state(), "html": html, "notice": notice})

    def draw(self, context: dict[str, Any]) -> str:
        return render_to_string("study/volunteer/step.html", context | self.context())


@lru_cache(maxsize=1024)
def _drawn(token: str, study: Study, trial: Trial, is_revealed: bool, *urls: str) -> str:
    """A step looks the same to everybody, and drawing it would be a third of the request.

    A deleted study's ids may be used again, but not its token.
    """
    return Step(study, _ANY_TICKET, 0, 0, trial, is_revealed).draw({"urls": {name: _blank(name) for name in urls}})


def read_answers(study: Study, trial: Trial, criteria: list[str], posted: QueryDict) -> dict[str, Any]:
    return {name: study.task.read(study.protocol, trial, name, posted) for name in criteria}


def _struck(output: Stimulus) -> list[tuple[str, str, bool]]:
    """The source in stretches: each one's text, the space after it, and whether it was deleted."""
    cut, stretches = output.words or {}, []
    for is_deleted, words in groupby(enumerate(cut["source"]), lambda word: word[0] in cut["deleted"]):
        text = "".join(word for _, word in words)
        stretches.append((text.rstrip(), " " * text.endswith(" "), is_deleted))
    return stretches


def _page_context(study: Study) -> dict[str, Any]:
    # The templates get no model, so that none can print a name that raters must not see.
    return {
        "protocol": study.protocol,
        "minutes": study.minutes,
        "sentence_count": study.trial_count - len(study.protocol.practice),
        "may_be_fewer": study.task.fewest_outputs > 1,  # Lists lose their trials of identical outputs.
        "max_comment": MAX_COMMENT,
    }


def _page(html: str, status: int = 200) -> HttpResponse:
    return HttpResponse(html, status=status, headers={"Cache-Control": "no-store"})  # Back shows where the rater is.


def show(request: HttpRequest, study: Study, screen: str, status: int = 200, **context: Any) -> HttpResponse:
    return _page(render_to_string(f"study/volunteer/{screen}.html", context | _page_context(study), request), status)


def show_to_all(study: Study, screen: str, ticket: str, urls: dict[str, str], asks_id: bool = False) -> HttpResponse:
    """The welcome or the instructions, with no errors. A class opens them all at once, so each is drawn only once."""
    return _page(_filled(_page_with_blanks(study.token, study, screen, asks_id, *urls), ticket, urls))


@lru_cache(maxsize=64)
def _page_with_blanks(token: str, study: Study, screen: str, asks_id: bool, *urls: str) -> str:
    form, blanks = JoinForm(study.protocol, asks_id=asks_id), {name: _blank(name) for name in urls}
    context = {"form": form, "ticket": _ANY_TICKET, "urls": blanks, **_page_context(study)}
    return render_to_string(f"study/volunteer/{screen}.html", context)


def show_exit(
    request: HttpRequest, study: Study, way: str, status: int = 200, participant: str = "", **context: Any
) -> HttpResponse:
    platform = study.exits.get(way)
    if way == "failed_checks" and not platform:
        platform = study.exits.get("complete")  # They did the work, and must be able to show it.
    if platform:
        platform = platform | {"url": fill_in_id(platform.get("url", ""), participant)}
    is_forwarded = study.forward_at_once and not any(map(context.get, ("preview", "asks_comment", "asks_id", "stays")))
    details = {"exit": (EXITS | WAITS)[way], "platform": platform, "is_forwarded": is_forwarded}
    return show(request, study, "exit", status, may_retry=way in (*WAITS, "full", "paused"), **details, **context)


# The released form of `Step.state`, for a trial with one output.
class TrialState(TypedDict):
    ticket: str
    heading: str
    done: int
    total: int
    language: str
    original: str
    compression: str | None


def trial_state(
    protocol: Protocol, ticket: str, done: int, total: int, texts: tuple[str, str, str], is_revealed: bool
) -> TrialState:
    language, original, compression = texts
    heading, shown = _heading(protocol, done, total), compression if is_revealed else None
    return TrialState(
        ticket=ticket, heading=heading, done=done, total=total, language=language, original=original, compression=shown
    )
