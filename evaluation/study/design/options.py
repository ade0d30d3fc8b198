"""The conditions that a set of corpora offers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from compressor.compatibility import unpacks_as
from evaluation.corpora import naming
from evaluation.corpora.models import Corpus, Gold, GoldSource, Run
from evaluation.corpora.running import system_choices
from evaluation.projects.models import Project

from ..models import Condition
from .drafts import ConditionSpec

Kind = Condition.Kind
# The paper's decision tree, language model and significance systems.
PAPER_SYSTEMS = ("tree", "sen", "sig")


@unpacks_as("kind", "source", "label")
class Option(NamedTuple):
    kind: str
    source: str
    label: str
    is_partial: bool = False

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.source}"

    @property
    def is_gold(self) -> bool:
        return Condition(kind=self.kind).is_gold


def _in_all(rows: Iterable[tuple[int, str]], corpora: Sequence[Corpus]) -> list[str]:
    found: dict[str, set[int]] = {}
    for corpus_id, name in rows:
        found.setdefault(name, set()).add(corpus_id)
    return [name for name, ids in found.items() if len(ids) == len(corpora)]


def find_options(project: Project, corpora: Sequence[Corpus]) -> list[Option]:
    """Runs and gold sources go by name, so one is on offer only if every corpus has it."""
    runs = Run.objects.visible().filter(corpus__in=corpora).exclude(stimuli__condition__kind=Kind.SYSTEM)
    run_names = _in_all(runs.order_by("pk").values_list("corpus_id", "name"), corpora)
    # Such a run was made for an earlier study's sample, and a new sample that it must cover would be that one again.
    partial = set(runs.filter(order__sentences__0__isnull=False).values_list("name", flat=True))
    options = [Option(Kind.RUN, name, name) for name in run_names if name not in partial] + _gold_options(corpora)
    options += [
        Option(Kind.RUN, name, f"{name} (a few chosen sentences only)", True) for name in run_names if name in partial
    ]
    speaking = [system_choices(project, language) for language in {corpus.language for corpus in corpora} or {"en"}]
    systems = [each for each in speaking[0] if each.name not in run_names and all(each in other for other in speaking)]
    options += [Option(Kind.SYSTEM, name, f"{name}: {about}") for name, about in systems]
    return options


def _gold_options(corpora: Sequence[Corpus]) -> list[Option]:
    sources = GoldSource.objects.filter(corpus__in=corpora).order_by("pk")
    filled = [source for source in sources if Gold.objects.finished().filter(source=source).exists()]
    written = [source for source in filled if source.kind != GoldSource.Kind.ADJUDICATED]
    names = _in_all(((source.corpus_id, source.name) for source in written), corpora)
    options = [Option(Kind.GOLD, name, f"Gold from “{name}”") for name in names]
    if len(written) > len(names) * len(corpora) or len(names) > 1:
        options.insert(0, Option(Kind.DRAW, "", "Gold from a source drawn at random for each sentence"))
    if corpora and len(filled) - len(written) == len(corpora):
        options.insert(0, Option(Kind.ADJUDICATED, "", "The adjudicated gold"))
    return options


def suggest(options: Sequence[Option]) -> list[Option]:
    """As near to the paper's three systems and gold as the corpora allow."""
    gold = [option for option in options if option.is_gold][:1]
    runs = [option for option in options if option.kind == Kind.RUN and not option.is_partial][:3]
    if len(runs + gold) >= 2:
        return runs + gold
    systems = [option for option in options if option.kind == Kind.SYSTEM and option.source in PAPER_SYSTEMS]
    return runs + systems + gold


def name_conditions(options: Sequence[Option], taken: Iterable[str] = ()) -> list[ConditionSpec]:
    specs, names = [], list(taken)
    has_one_gold = sum(option.is_gold for option in options) == 1 and "gold" not in names
    for option in options:
        wanted = option.source
        if option.is_gold:
            wanted = "gold" if has_one_gold else f"gold, {option.source or option.kind}"
        names.append(naming.free_name(wanted, names))
        specs.append(ConditionSpec(names[-1], option.kind, option.source))
    return specs


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """Its released path and keywords."""
    return naming.free_name(wanted, taken)
