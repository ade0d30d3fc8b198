"""Clarke & Lapata's rules, equations (8) to (21), on spaCy's labels. The length rule, (22), is in `budgets`."""

from collections.abc import Iterator

from compressor.parsing import ParsedSentence
from compressor.punctuation import BRACKETS, is_mark, pairs
from compressor.rules.clauses import Finding, needs, rule, together
from compressor.rules.syntax import (
    OBJECTS,
    SUBJECTS,
    WH_TAGS,
    is_verb,
    joined_by,
    labelled,
    prepositional_object,
    words_below,
)

NON_CLAUSAL_MODIFIERS = frozenset(
    {"amod", "advmod", "nummod", "quantmod", "compound", "nmod", "npadvmod", "appos", "poss", "prep", "agent"}
)
ARGUMENTS = SUBJECTS | OBJECTS


@rule("modifier", "A modifier needs the word that it modifies.")
def modifier(s: ParsedSentence) -> Iterator[Finding]:
    for index, dep in enumerate(s.deps):
        if dep in NON_CLAUSAL_MODIFIERS:
            yield index, [needs(index, s.heads[index])]


@rule("determiner", "A determiner needs its noun.")
def determiner(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, ("det", "predet")):
        yield index, [needs(index, s.heads[index])]


@rule("not", "“Not” and the word that it negates stay or go together.")
def not_(s: ParsedSentence) -> Iterator[Finding]:
    for index, word in enumerate(s.words):
        if word.lower() in ("not", "n't") and index != s.root:
            yield index, together(index, s.heads[index])


@rule("possessive", "A possessive such as “his” and its noun stay or go together.")
def possessive(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, ("poss",)):
        if s.tags[index] in ("PRP$", "WP$"):
            yield index, together(index, s.heads[index])


@rule("genitive", "A possessor and its “’s” stay or go together.")
def genitive(s: ParsedSentence) -> Iterator[Finding]:
    for index, dep in enumerate(s.deps):
        if dep == "case":
            yield index, together(index, s.heads[index])


@rule("argument", "A verb, its subjects and its objects stay or go together.")
def argument(s: ParsedSentence) -> Iterator[Finding]:
    for verb in _verbs(s):
        preposition = prepositional_object(s, verb)
        for child in s.children[verb]:
            if s.deps[child] in ARGUMENTS or child == preposition:
                yield child, together(verb, child)


@rule("verb", "At least one verb stays.")
def verb(s: ParsedSentence) -> Iterator[Finding]:
    if verbs := _verbs(s):
        yield verbs[0], [tuple(verbs)]


@rule("introducer", "The words of a phrase need the preposition, complementiser or wh-word that introduces it.")
def introducer(s: ParsedSentence) -> Iterator[Finding]:
    for first, phrase in _introduced_phrases(s):
        yield first, [(~word, first) for word in phrase]


@rule("phrase", "A preposition, complementiser or wh-word needs a word of the phrase that it introduces.")
def phrase(s: ParsedSentence) -> Iterator[Finding]:
    for first, words in _introduced_phrases(s):
        yield first, [needs(first, *words)]


@rule("conjunction", "A conjunction stays exactly when both of the words that it joins stay.")
def conjunction(s: ParsedSentence) -> Iterator[Finding]:
    for index, dep in enumerate(s.deps):
        if dep == "cc" and (heads := joined_by(s, index)):
            left, right = heads
            yield index, [needs(index, left), needs(index, right), (~left, ~right, index)]


@rule("brackets", "Words in brackets go.")
def brackets(s: ParsedSentence) -> Iterator[Finding]:
    for left, right in pairs(s.tokens):
        if s.words[left] in BRACKETS:
            yield left, [(~index,) for index in range(left, right + 1)]


@rule("pronoun", "Personal pronouns stay.")
def pronoun(s: ParsedSentence) -> Iterator[Finding]:
    for index, tag in enumerate(s.tags):
        if tag == "PRP":
            yield index, [(index,)]


def _verbs(s: ParsedSentence) -> list[int]:
    return [index for index, pos in enumerate(s.pos) if pos in ("VERB", "AUX") and is_verb(s, index)]


def _introduced_phrases(s: ParsedSentence) -> Iterator[tuple[int, list[int]]]:
    """Each introducing word, with the words of its phrase that follow it."""
    for index, (dep, tag) in enumerate(zip(s.deps, s.tags, strict=True)):
        if dep in ("prep", "agent") or (tag == "IN" and dep in ("conj", "dative", "pcomp")):
            parts = [child for child in s.children[index] if s.deps[child] not in ("cc", "conj")]
            words = [word for part in parts for word in words_below(s, part)]
        elif dep == "mark" or (tag == "TO" and dep == "aux"):
            words = words_below(s, s.heads[index])
        elif tag in WH_TAGS:
            clause = next((head for head in s.ancestors(index) if is_verb(s, head)), index)
            words = words_below(s, clause) if clause > index else []
        else:
            continue
        if not is_mark(s.words[index]) and (following := [word for word in words if word > index]):
            yield index, following
