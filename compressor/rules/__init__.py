"""Named rules, the sets that systems choose from, and the order in which rules give way.

Importing a module of rules registers them.
"""

from collections.abc import Collection, Iterable

from compressor.errors import TerselyError
from compressor.parsing import ParsedSentence
from compressor.plugins import load_plugins
from compressor.rules import (  # noqa: F401
    completion,
    doubts,
    frames,
    grammar,
    lists,
    marks,
    meaning,
    narrowing,
    paper,
    phrases,
    qualifiers,
    signs,
)
from compressor.rules.clauses import FINDERS, Clause, Constraint, Rule, needs, obeys, rule, together
from compressor.rules.universal import FINDERS_BY_LABELS

__all__ = [
    "GUARDED",
    "MEANING",
    "RULES",
    "Clause",
    "Constraint",
    "Rule",
    "broken_rules",
    "constraints",
    "needs",
    "obeys",
    "rule",
    "together",
]

# The rules that keep a claim true, each with what the words are that it keeps.
GUARDED = {
    "negation": "a negation",
    "implied_negative": "which implies “not”",
    "hedge": "a hedge",
    "report": "so what was only said or planned reads as fact",
    "condition": "a condition or an exception",
    "limit": "a limit or an approximation",
    "standing": "without which its noun is untrue",
    "alternative": "part of an “or”",
    "narrowing": "which widens the claim",
}
MEANING = tuple(GUARDED)
RULES = {name: each for name, (each, _) in FINDERS.items()}


def constraints(sentence: ParsedSentence, names: Collection[str]) -> list[Constraint]:
    """Every application of the named rules to a sentence."""
    found, names = [], applicable(names, sentence.labels)
    for name in names:
        applied, finder = FINDERS[name]
        finder = FINDERS_BY_LABELS.get(sentence.labels, {}).get(name, finder)
        found += [Constraint(applied, about, clauses) for about, clauses in finder(sentence)]
    if "reporting" in names and "introducer" in names:
        # The paper ties a clause to its "that", which would leave the "that" behind when the frame goes.
        freed = grammar.frame_complementisers(sentence)
        found = [each for each in found if each.rule.name != "introducer" or each.about not in freed]
    return found


def applicable(names: Iterable[str], labels: str) -> list[str]:
    """Those of the rules that can be read off a parse with these labels."""
    return [name for name in names if labels not in FINDERS_BY_LABELS or name in FINDERS_BY_LABELS[labels]]


def broken_rules(found: Iterable[Constraint], kept: Iterable[int]) -> list[str]:
    chosen = set(kept)
    return list(dict.fromkeys(each.rule.name for each in found if not obeys(each, chosen)))


def check_names(names: Iterable[str]) -> None:
    """Other packages' rules are imported only once an unknown name is asked for."""
    for name in names:
        if name not in FINDERS:
            load_plugins("tersely.rules")
        if name not in FINDERS:
            raise TerselyError(f"There is no rule named {name!r}. The rules are: {', '.join(sorted(FINDERS))}.")
