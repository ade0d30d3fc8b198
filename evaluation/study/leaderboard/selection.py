"""Which sentences, gold and systems a leaderboard is about, and whether they have changed since it was computed."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.db.models import Count, Max, QuerySet, Sum
from django.http import QueryDict

from compressor.metrics.registry import is_installed, optional_measures
from compressor.version import __version__
from evaluation.corpora.browse.statistics import in_use
from evaluation.corpora.models import Corpus, Document, Gold, Output, Run
from evaluation.study.models import Rater, Study

from .outside import system_names

CHOICE_VERSION = 1
RESULT_VERSION = 2
MAX_SYSTEMS = 20
ENOUGH_COVERAGE = 0.9
WHOLE = "all"


def _digest(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


def studies_of(corpus: Corpus) -> QuerySet[Study]:
    return Study.objects.filter(pk__in=corpus.sentences.filter(study_items__isnull=False).values("study_items__study"))


def offered_measures() -> dict[str, str]:
    """The optional measures that this server can compute, with their labels."""
    return {
        name: measure.group or measure.label for name, measure in optional_measures().items() if is_installed(measure)
    }


def asked_measures(query: QueryDict) -> tuple[str, ...]:
    return tuple(name for name in offered_measures() if name in query.getlist("add"))


@dataclass(frozen=True)
class Selection:
    corpus: Corpus
    split: str
    source: int | None
    run_ids: list[int]
    extras: tuple[str, ...] = ()  # The optional measures.
    unseen: bool = False  # Whether to leave out the sentences that any of the systems was trained on.

    @property
    def digest(self) -> str:
        options = [self.extras, self.unseen] if self.extras or self.unseen else []
        return _digest(CHOICE_VERSION, self.split, self.source, self.run_ids, *options)

    def gold_of_any_split(self) -> QuerySet[Gold]:
        golds = Gold.objects.finished().filter(source__corpus=self.corpus)
        return in_use(golds.filter(source=self.source) if self.source else golds)

    def golds(self) -> QuerySet[Gold]:
        golds = in_use(self.gold_of_any_split(), self.split)
        seen = Output.objects.filter(run__in=self.run_ids, seen_in_training=True)
        return golds.exclude(sentence__in=seen.values("sentence")) if self.unseen else golds

    def runs(self) -> QuerySet[Run]:
        return self.corpus.runs.visible().filter(pk__in=self.run_ids).order_by("pk")

    def named_runs(self) -> dict[str, Run]:
        return {name: run for name, run in system_names(self.corpus).items() if run.pk in self.run_ids}

    def state(self) -> str:
        """A digest that changes with anything that the figures depend on."""
        outputs = Output.objects.filter(run__in=self.run_ids).values_list("run").order_by("run")
        raters = Rater.objects.filter(study__in=studies_of(self.corpus), status=Rater.Status.COMPLETE, excluded=False)
        return _digest(
            RESULT_VERSION,
            self.data_state(),
            list(self.named_runs()),
            list(outputs.annotate(Count("pk"), Max("pk"))),
            raters.aggregate(Count("pk"), Sum("pk")),
        )

    def data_state(self) -> str:
        """The same for what any output is scored against: the gold, the outside scores and this version's measures."""
        golds = self.gold_of_any_split().values_list("sentence__document__split").order_by("sentence__document__split")
        return _digest(
            __version__,
            self.corpus.language,
            list(golds.annotate(Count("pk"), Sum("pk"), Sum("revision"), Sum("length"), Max("updated"))),
            list(self.corpus.outside_measures.values_list("pk", "updated")),
        )


class SelectionForm(forms.Form):
    """It comes from the address, so whatever is missing or makes no sense gets its default."""

    split = forms.ChoiceField(label="Sentences")
    gold = forms.ChoiceField(required=False)
    system = forms.MultipleChoiceField(label="Systems", required=False, widget=forms.CheckboxSelectMultiple)
    add = forms.MultipleChoiceField(
        label="More measures",
        help_text="For comparison with papers. BERTScore is offered once its extra is installed on the server.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    unseen = forms.BooleanField(label="Leave out sentences that a system was trained on", required=False)

    def __init__(self, corpus: Corpus, query: QueryDict) -> None:
        golds = Selection(corpus, "", None, []).golds()
        self.with_gold = set(golds.values_list("sentence__document__split", flat=True).distinct())
        splits = {WHOLE: "All that have gold"}
        splits |= {split: f"The {split} split" for split in Document.Split.values if split in self.with_gold}
        split = next(each for each in (query.get("split", ""), Document.Split.TEST.value, WHOLE) if each in splits)
        sources = dict(corpus.gold_sources.order_by("pk").values_list("pk", "name"))
        source = next((pk for pk in sources if str(pk) == query.get("gold")), None)
        sentences = Selection(corpus, "" if split == WHOLE else split, source, [])

        runs = list(corpus.runs.visible().only("name", "corpus").order_by("pk"))
        asked = [run for run in runs if str(run.pk) in query.getlist("system")]
        ranked = (asked or _covering_runs(sentences, runs))[-MAX_SYSTEMS:]
        self.left_out = [run for run in asked or runs if run not in ranked]
        extras, unseen = asked_measures(query), bool(query.get("unseen"))
        self.selection = replace(sentences, run_ids=[run.pk for run in ranked], extras=extras, unseen=unseen)

        initial = {"split": split, "gold": source, "system": self.selection.run_ids, "add": extras, "unseen": unseen}
        super().__init__(initial=initial)
        choices: dict[str, dict[Any, str]] = {
            "split": splits,
            "gold": {"": "All; adjudicated where there is one", **sources},
            "system": {run.pk: run.name for run in runs},
            "add": offered_measures(),
        }
        for name, offered in choices.items():
            self.fields[name].choices = offered  # type: ignore[attr-defined]


def _covering_runs(selection: Selection, runs: list[Run]) -> list[Run]:
    """Those that were given nearly all the sentences: zeros for the rest would say nothing of a system."""
    sentences = selection.golds().values("sentence")
    total = sentences.distinct().count()
    outputs = Output.objects.filter(run__in=runs, sentence__in=sentences)
    covered = dict(outputs.values_list("run").annotate(Count("pk")))
    return [run for run in runs if covered.get(run.pk, 0) >= ENOUGH_COVERAGE * total]
