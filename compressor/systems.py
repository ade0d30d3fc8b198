"""A system is a named choice of rules and a scorer. Nothing heavy is imported until a scorer is loaded."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from compressor.errors import TerselyError
from compressor.settings import DEFAULT_SYSTEM, DISTILLED, Settings

if TYPE_CHECKING:
    from compressor.briefs import Rewriter
    from compressor.endpoints import Endpoint
    from compressor.paper_scorers import Scorer

__all__ = ["ALWAYS", "CAREFUL", "DEFAULT_SYSTEM", "ESSENTIAL", "PAPER", "SYSTEMS", "System", "get_system"]

# λ of equation (24), from `tersely tune --match-gold --all` on the training split of Written.
SIGNIFICANCE_WEIGHT = 1.2

# Every output must read as a sentence, even that of a system with no rules of its own.
ALWAYS = ("opening", "closing")
MODIFIER = ("modifier", "determiner", "not", "possessive", "genitive")
SENTENTIAL = ("argument", "verb", "introducer", "phrase", "conjunction")
COMPRESSION = ("brackets", "pronoun")
PAPER = MODIFIER + SENTENTIAL + COMPRESSION
# The careful rules that gold nearly always obeys, or that only tidy punctuation.
ESSENTIAL = (
    "negation", "number", "whole_word", "auxiliary", "copula", "particle", "article", "correlative", "reporting",
    "pair", "unpaired", "comma", "separator", "full_stop",
)  # fmt: skip
CAREFUL = (
    *ESSENTIAL, "name", "main_clause", "subject", "complement", "preposition", "attachment", "subordinator",
    "coordination", "genitive", "completion", "fixed_phrase", "dashes", "sentence_break", "pause", "antecedent",
    "quotation", "sign", "doubt", "risk", "hedge", "report", "condition", "limit", "implied_negative", "standing",
    "alternative", "narrowing",
)  # fmt: skip


@dataclass(frozen=True)
class System:
    """A scorer and rules for the solver, or a rewriter that writes its own text. With both, it is a projection."""

    name: str
    description: str
    load_scorer: Callable[["System", Settings], "Scorer"] | None = None
    rules: tuple[str, ...] = ()
    careful: bool = False  # Whether it uses the careful rules unless told otherwise.
    paper_minimum: bool = False
    reads_document: bool = False  # Whether a sentence's scores depend on its neighbours.
    options: tuple[str, ...] = ()  # Which of the settings `lm`, `topics`, `weight` and `examples` it reads.
    extra: str = ""  # The optional extra that it needs.
    style: str | None = None
    model: Path | None = None  # A user's own model file.
    language: str = "en"  # Empty if it takes any.
    parser: str | None = None  # The one that it was trained with, if not its language's default.
    load_rewriter: Callable[["System", Settings], "Rewriter"] | None = None
    endpoint: "Endpoint | None" = None  # Where it sends text.
    breaks_ties_with: str = ""  # For a projection: the shipped system whose scorer it uses.

    def __post_init__(self) -> None:
        if not (self.load_scorer or self.load_rewriter):
            raise TerselyError(f"The system {self.name} needs load_scorer or load_rewriter.")


def _load_ngrams(system: System, settings: Settings) -> "Scorer":
    from compressor.lm import load_model
    from compressor.paper_scorers import ngram_scorer

    return ngram_scorer(load_model(settings.lm))


def _load_significance(system: System, settings: Settings) -> "Scorer":
    from compressor.lm import load_model, load_topics
    from compressor.paper_scorers import significance_scorer

    weight = SIGNIFICANCE_WEIGHT if settings.weight is None else settings.weight
    return significance_scorer(load_model(settings.lm), load_topics(settings.topics), weight)


def _load_tree(system: System, settings: Settings) -> "Scorer":
    """The tree's scores are above zero just where it keeps a word, so its own output is the optimum without limits."""
    from compressor.objective import Scores
    from compressor.tree import load_tree

    tree = load_tree(system.model)
    return lambda documents: [Scores(tree.word_scores(sentence)) for each in documents for sentence in each]


def _load_learned(system: System, settings: Settings) -> "Scorer":
    from compressor.learned.scorer import load_scorer
    from compressor.stored import SHIPPED

    scorer = load_scorer(system.model or SHIPPED[system.name], system.style)
    return lambda documents: scorer([sentence for each in documents for sentence in each])


def _paper(name: str, description: str, rules: tuple[str, ...]) -> System:
    return System(name, description, _load_ngrams, ALWAYS + rules, paper_minimum=True, options=("lm",))


def _learned(name: str, description: str, style: str) -> System:
    return System(name, description, _load_learned, ALWAYS + ESSENTIAL, careful=True, style=style, parser=DISTILLED)


SYSTEMS = {
    system.name: system
    for system in (
        _learned("learned", "Gentle compression, learned from people's gold.", "gentle"),
        _learned("headline", "Short, headline-like compression, learned from news headlines.", "headline"),
        _learned("neural", "Gentle compression by a small neural encoder.", "gentle"),
        _learned("neural-headline", "Headline-like compression by a small neural encoder.", "headline"),
        _paper("lm", "The paper's trigram language model alone.", ()),
        _paper("mod", "The language model with the paper's modifier rules.", MODIFIER),
        _paper("sen", "The language model with all of the paper's rules.", PAPER),
        System(
            "sig",
            "The paper's full system: the language model, all its rules, and the significance score.",
            _load_significance,
            ALWAYS + PAPER,
            paper_minimum=True,
            reads_document=True,
            options=("lm", "topics", "weight"),
        ),
        System("tree", "Knight & Marcu's decision tree, the paper's baseline.", _load_tree, ALWAYS),
    )
}


def get_system(name: str | Path) -> System:
    """A system by its name, or by the path of a model that `tersely train` wrote."""
    if isinstance(name, str) and name in SYSTEMS:
        return SYSTEMS[name]
    path = Path(name).expanduser()
    if not path.is_file():
        raise TerselyError(
            f"There is no system or model file named {str(name)!r}. The systems are: {', '.join(SYSTEMS)}."
        )
    from compressor.stored import read_header

    header = read_header(path)
    kind, own = (
        header["kind"],
        {key: header["settings"][key] for key in ("language", "parser") if key in header["settings"]},
    )
    if kind not in ("tree", "learned", "neural"):
        raise TerselyError(f"{path} holds a model of an unknown kind, {kind!r}.")
    return replace(
        SYSTEMS[kind], name=path.name, description=f"A {kind} model of your own.", style=None, model=path, **own
    )
