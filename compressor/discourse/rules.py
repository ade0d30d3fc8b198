"""Keep what holds a document together. Two nouns name the same thing if they have the same lemma."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.rules import Constraint, Rule, constraints
from compressor.rules.syntax import OBJECTS, SUBJECTS

CENTRE = Rule("centre", "The noun that links a sentence to the one before it stays.")
CHAIN = Rule("chain", "A noun that runs through the document stays.")

Mentions = dict[str, list[int]]


def discourse_constraints(document: Sequence[ParsedSentence]) -> list[list[Constraint]]:
    """For each sentence, the constraints that keep its centre, the nouns of the main chains, and its pronouns."""
    mentions = [_mentions(sentence) for sentence in document]
    chains = _main_chains(mentions)
    found = []
    for sentence, before, own in zip(document, [{}, *mentions], mentions, strict=False):
        centre = [entity for entity in before if entity in own][:1]
        wanted = [(CENTRE, entity) for entity in centre] + [(CHAIN, entity) for entity in own if entity in chains]
        # Where a sentence names something twice, either mention will do.
        found.append([Constraint(rule, own[entity][0], [tuple(own[entity])]) for rule, entity in wanted])
        found[-1] += constraints(sentence, ["pronoun"])
    return found


def _mentions(sentence: ParsedSentence) -> Mentions:
    """The positions of each entity, highest-ranked first: subjects, then objects, then the rest, each left to right."""
    nouns = [
        index
        for index, (pos, relation) in enumerate(zip(sentence.pos, sentence.deps, strict=True))
        if pos in ("NOUN", "PROPN") and relation != "compound" and not is_mark(sentence.words[index])
    ]
    mentions: Mentions = {}
    for index in sorted(nouns, key=lambda i: (sentence.deps[i] not in SUBJECTS, sentence.deps[i] not in OBJECTS)):
        mentions.setdefault(sentence.lemmas[index].lower(), []).append(index)
    return mentions


def _main_chains(mentions: Sequence[Mentions]) -> set[str]:
    """Of the nouns that recur, those that are in at least the mean number of sentences, and in at least three."""
    spans = Counter(entity for sentence in mentions for entity in sentence)
    mean = fmean([span for span in spans.values() if span > 1] or [0])
    return {entity for entity, span in spans.items() if span >= max(3, mean)}
