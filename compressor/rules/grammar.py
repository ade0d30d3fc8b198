"""The careful rules that keep a clause grammatical. Each is looser than the paper's, where people's gold is."""

from collections.abc import Iterator

from compressor.languages.english.grammar import ANAPHORS, REPORTING_VERBS
from compressor.parsing import ParsedSentence
from compressor.rules.clauses import Finding, needs, rule, together
from compressor.rules.meaning import is_negated
from compressor.rules.syntax import (
    AUXILIARIES,
    SUBJECTS,
    WH_TAGS,
    conjuncts,
    dependants,
    is_verb,
    labelled,
    partitive_object,
    shares_auxiliary,
    sharing,
    words_below,
)

_COMPLEMENTS = frozenset({"dobj", "dative", "oprd", "xcomp", "ccomp", "pobj", "pcomp"})
_ATTACHED = frozenset(
    {"amod", "advmod", "nummod", "quantmod", "nmod", "npadvmod", "poss", "prep", "agent", "det", "predet", "preconj"}
    | {"relcl", "acl", "advcl", "compound", "intj", "dep", "dative", "attr", "acomp"}
)
_LONGEST_TAG = 4  # "Is n't it ?"


def reported_clauses(s: ParsedSentence) -> list[int]:
    """The clauses that can stand without their frame: "officials said", but not "officials did not say"."""
    return [
        clause
        for clause in labelled(s, ("ccomp",))
        if s.lemmas[frame := s.heads[clause]].lower() in REPORTING_VERBS
        and s.deps[frame] in ("ROOT", "ccomp", "conj")
        and not is_negated(s, frame)
        and dependants(s, clause, SUBJECTS)
        and all(s.words[mark].lower() == "that" for mark in dependants(s, clause, ("mark",)))
        and not _wh_words(s, clause)
    ]


def frame_complementisers(s: ParsedSentence) -> set[int]:
    return {mark for clause in reported_clauses(s) for mark in dependants(s, clause, ("mark",))}


@rule("reporting", "A frame such as “officials said” needs its clause, and takes “that” with it when it goes.")
def reporting(s: ParsedSentence) -> Iterator[Finding]:
    for clause in reported_clauses(s):
        frame = s.heads[clause]
        siblings = dependants(s, frame, ("ccomp",))
        clauses = [needs(frame, *siblings, *conjuncts(s, clause))]
        clauses += [needs(mark, frame) for mark in dependants(s, clause, ("mark",))]
        yield clause, clauses


@rule("attachment", "A modifier or a subordinate clause needs the word that it hangs on.")
def attachment(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, _ATTACHED):
        head = s.heads[index]
        # "Yesterday he came and left" can lose "came and": what stands before the first of a list can serve the rest.
        yield index, [needs(index, head, *(sharing(s, head) if index < head else ()))]


@rule("subject", "A verb and its subject stay or go together.")
def subject(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, SUBJECTS):
        head = s.heads[index]
        verbs = [head, *sharing(s, head)]
        yield index, [needs(index, *verbs), *(needs(verb, index, *_stand_ins(s, index)) for verb in verbs)]


@rule("auxiliary", "An auxiliary and its verb stay or go together.")
def auxiliary(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, AUXILIARIES):
        verb = s.heads[index]
        others = [other for other in sharing(s, verb) if shares_auxiliary(s, verb, other)]
        clauses = [needs(index, verb, *others)]
        if _is_reducible(s, verb):
            clauses += together(index, dependants(s, verb, SUBJECTS)[0])
        else:
            clauses += [needs(other, index) for other in (verb, *others)]
        yield index, clauses


@rule("copula", "A verb such as “is” or “became” and its predicate stay or go together.")
def copula(s: ParsedSentence) -> Iterator[Finding]:
    for index, dep in enumerate(s.deps):
        if dep in ("attr", "acomp"):
            verb = s.heads[index]
            # "Smith, who is the mayor," can become "Smith, the mayor,".
            support = s.heads[verb] if s.deps[verb] == "relcl" and s.words[_clause_start(s, verb) - 1] == "," else verb
            yield index, [needs(verb, index, *_stand_ins(s, index)), needs(index, support)]
        elif predicates := _other_predicates(s, index):
            yield index, [needs(index, *predicates)]


def _other_predicates(s: ParsedSentence, verb: int) -> list[int]:
    """What completes a "be" that has no noun or adjective: "were *on* the scene", "is *here*"."""
    if s.lemmas[verb] != "be" or not is_verb(s, verb) or dependants(s, verb, ("attr", "acomp")):
        return []
    following = [child for child in dependants(s, verb, ("prep", "advmod", "xcomp", "ccomp")) if child > verb]
    return [word for child in following for word in words_below(s, child)]


@rule("particle", "A particle and its verb stay or go together, as in “give up”.")
def particle(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, ("prt",)):
        yield index, together(index, s.heads[index])


@rule("complement", "A verb or a preposition and its complement stay or go together.")
def complement(s: ParsedSentence) -> Iterator[Finding]:
    reported = reported_clauses(s)
    for index, dep in enumerate(s.deps):
        head = s.heads[index]
        if dep == "ccomp" and index < head and index not in reported:
            continue  # The parser's label for the first of two clauses that stand side by side.
        if index in reported:
            # Of several clauses, the frame's own is the last.
            if index == dependants(s, head, ("ccomp",))[-1]:
                yield index, [needs(head, index, *conjuncts(s, index))]
        elif dep in _COMPLEMENTS:
            clauses = [needs(head, index, *_stand_ins(s, index)), needs(index, head)]
            yield index, clauses + [needs(other, head) for other in conjuncts(s, index)]
        elif dep in ("prep", "agent") and (rest := _other_objects(s, index)):
            yield index, [needs(index, *rest)]


def _other_objects(s: ParsedSentence, preposition: int) -> list[int]:
    """What completes a preposition that has no noun: "listed as *missing*", "from *within*"."""
    following = [child for child in dependants(s, preposition, ("amod", "prep", "advmod")) if child > preposition]
    return [] if dependants(s, preposition, _COMPLEMENTS) else following


@rule("subordinator", "A subordinate clause and the word that opens it stay or go together.")
def subordinator(s: ParsedSentence) -> Iterator[Finding]:
    for index in labelled(s, ("mark",)):
        verb = s.heads[index]
        reported = s.deps[verb] == "ccomp" and s.lemmas[s.heads[verb]].lower() in REPORTING_VERBS
        optional = reported and s.words[index].lower() == "that"
        governed = [each for each in (verb, *conjuncts(s, verb)) if each == verb or not dependants(s, each, ("mark",))]
        yield index, [needs(index, *governed)] + ([] if optional else [needs(each, index) for each in governed])
    for verb in labelled(s, ("relcl", "advcl", "ccomp", "pcomp", "xcomp", "ROOT")):
        for word in _wh_words(s, verb):
            if s.deps[word] not in SUBJECTS:
                yield word, together(word, verb)
    for verb in labelled(s, ("conj",)):
        # A parser may give the "where" of "where he lived and died" to the second verb.
        yield from ((word, [needs(s.heads[verb], word)]) for word in _wh_words(s, verb) if word < s.heads[verb])


@rule("main_clause", "The main verb stays, or that of a clause which can stand in its place.")
def main_clause(s: ParsedSentence) -> Iterator[Finding]:
    reported = reported_clauses(s)
    mains = [s.root]
    for main in mains:
        for child in dependants(s, main, ("conj", "ccomp", "parataxis")):
            if child in reported or (is_verb(s, child) and (s.deps[child] != "ccomp" or child < main)):
                mains.append(child)
    if is_verb(s, s.root):
        yield s.root, [tuple(mains)]
        if s.words[-1] == "?":  # "It is late, so why go?" has its question last, and "It is, isn't it?" is all one.
            is_tag = max(mains) == s.root and len(s) - s.root <= _LONGEST_TAG and s.words[s.root - 1] == ","
            yield s.root, [(max(mains),), *([(min(mains),)] if is_tag else [])]


@rule("antecedent", "A pronoun keeps the subject that it stands for, as in “the firm said that it would close”.")
def antecedent(s: ParsedSentence) -> Iterator[Finding]:
    for verb in labelled(s, ("ccomp", "conj")):
        earlier = [each for each in dependants(s, s.heads[verb], SUBJECTS) if s.pos[each] in ("NOUN", "PROPN")]
        for subject in dependants(s, verb, SUBJECTS) if earlier else ():
            for word in (subject, *dependants(s, subject, ("poss",))):
                if s.lowered[word] in ANAPHORS and earlier[0] < word:
                    yield word, [needs(word, earlier[0], *_stand_ins(s, earlier[0]))]


def _stand_ins(s: ParsedSentence, index: int) -> list[int]:
    """The words that can take this one's place: the rest of its list, a name in apposition, or what it measures."""
    doubted = {doubt.word for doubt in s.doubts}
    names = [other for other in dependants(s, index, ("appos",)) if s.pos[other] == "PROPN" and other not in doubted]
    measured = partitive_object(s, index)
    return conjuncts(s, index) + names + ([] if measured is None else [measured])


def _is_reducible(s: ParsedSentence, verb: int) -> bool:
    """Whether "the man who was held" can become "the man held"."""
    if s.deps[verb] != "relcl" or s.tags[verb] not in ("VBN", "VBG"):
        return False
    subjects, helpers = dependants(s, verb, SUBJECTS), dependants(s, verb, AUXILIARIES)
    relative = len(subjects) == 1 and s.tags[subjects[0]] in WH_TAGS
    return relative and any(s.lemmas[helper] == "be" for helper in helpers)


def _clause_start(s: ParsedSentence, verb: int) -> int:
    return next((index for index in s.subtree(verb) if s.deps[index] != "punct"), verb)


def _wh_words(s: ParsedSentence, verb: int) -> list[int]:
    """The wh-words that open this clause: "when", but also "in which" and "how many"."""
    near = [word for child in s.children[verb] if child < verb for word in (child, *s.children[child])]
    own = [word for word in near if s.heads[word] == verb or not is_verb(s, s.heads[word])]
    return [word for word in own if s.tags[word] in WH_TAGS]
