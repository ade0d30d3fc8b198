"""The meaning rules for what a clause is wrapped in: a report, a condition, or a word that implies "not"."""

from collections.abc import Iterator

from compressor.languages.english import meaning as words
from compressor.languages.english.grammar import DAYS, MONTHS, TIME_UNITS
from compressor.parsing import ParsedSentence
from compressor.rules.clauses import Finding, needs, rule
from compressor.rules.cues import all_need, find, is_general, next_word, qualified, top_of, up_to_verb
from compressor.rules.meaning import is_negated
from compressor.rules.syntax import (
    AUXILIARIES,
    SUBJECTS,
    conjuncts,
    dependants,
    finite_verb,
    is_verb,
    labelled,
    words_below,
)

_CONTENT = ("ccomp", "xcomp", "pcomp", "dobj", "pobj", "oprd")
_CONDITIONS = words.CONDITIONS | words.EXCEPTIONS | words.TIMES
_IDLE_SETTINGS = words.LINKS | TIME_UNITS | DAYS | MONTHS
# As these, the words are no conditions: "provided food", "the bar", "a pending case".
_CONTENT_LABELS = SUBJECTS | {"ROOT", "dobj", "pobj", "attr", "amod", "compound", "relcl", "ccomp", "xcomp", "conj"}


@rule("report", "What is only claimed, feared, planned or asked keeps the words that say so; “police said” may go.")
def report(s: ParsedSentence) -> Iterator[Finding]:
    for clause in labelled(s, ("ccomp", "xcomp", "acl", "csubj", "pcomp")):
        if (frame := _distancing_frame(s, clause)) is not None:
            asked = [mark for mark in dependants(s, clause, ("mark",)) if s.lowered[mark] in ("whether", "if")]
            yield frame, all_need([clause, *conjuncts(s, clause)], [frame, *asked])
    for frame in labelled(s, ("parataxis", "advcl")):
        aside = s.deps[frame] == "parataxis" or "as" in (s.lowered[each] for each in s.children[frame])
        if aside and dependants(s, frame, SUBJECTS) and not dependants(s, frame, _CONTENT) and _distances(s, frame):
            yield frame, all_need(qualified(s, frame), [*dependants(s, frame, SUBJECTS), frame])
    yield from _misread_frames(s)
    for cue in find(s, words.SOURCES):
        top = top_of(s, cue)
        yield top, all_need(up_to_verb(s, top), [*cue, *dependants(s, cue[-1], ("pobj",))])


def _misread_frames(s: ParsedSentence) -> Iterator[Finding]:
    """In "..., reports in the press claim", a parser takes the noun for the verb, and the verb for a noun."""
    for clause in labelled(s, ("ccomp",)):
        frame = s.heads[clause]
        if clause < frame and not dependants(s, frame, SUBJECTS):
            told = [word for word in words_below(s, frame) if word >= frame]
            if told and s.lemmas[told[-1]] in words.DISTANCING_REPORTS:
                yield frame, all_need([clause, *conjuncts(s, clause)], told)


def _distancing_frame(s: ParsedSentence, clause: int) -> int | None:
    """The nearest word above a clause that keeps it from being told as fact."""
    frame, dep = s.heads[clause], s.deps[clause]
    lemma, openers = s.lemmas[frame].lower(), {s.lowered[each] for each in dependants(s, clause, ("mark", "aux"))}
    if "whether" in openers or (dep == "ccomp" and "if" in openers):
        return frame
    if dep == "acl":
        return frame if openers & {"that", "to"} and lemma != "fact" else None
    if dep == "xcomp":
        return None if lemma in words.IMPLICATIVES else frame
    if dep != "ccomp":
        return None
    if lemma == "be":
        uncertain = any(s.lemmas[each].lower() in words.UNCERTAIN for each in s.children[frame])
        return frame if uncertain or (clause > frame and is_negated(s, frame)) else None
    if _distances(s, frame) or (clause > frame and lemma not in words.PLAIN_REPORTS):
        return frame
    return _distancing_frame(s, frame)


def _distances(s: ParsedSentence, frame: int) -> bool:
    lemma = s.lemmas[frame].lower()
    speakers = [word for each in dependants(s, frame, SUBJECTS) for word in (each, *dependants(s, each, ("det",)))]
    if any(s.lemmas[each].lower() in words.PARTISANS or s.lowered[each] == "reports" for each in speakers):
        return True
    if lemma not in words.PLAIN_REPORTS:
        return lemma in words.DISTANCING_REPORTS
    helpers = dependants(s, frame, AUXILIARIES)
    hearsay = lemma in ("say", "report") and any(s.deps[each] == "auxpass" for each in helpers)
    return hearsay or is_negated(s, frame) or any(s.tags[each] == "MD" for each in helpers)


def conditions(s: ParsedSentence) -> Iterator[tuple[int, range]]:
    """The head of each condition or exception, with the words that open it."""
    for cue in find(s, _CONDITIONS):
        top = top_of(s, cue)
        if (s.tags[top] == "VB" and len(cue) == 1) or _only_looks_like_one(s, cue):  # "To save the forest"
            continue
        opens = s.deps[top] == "mark" or (s.deps[top] == "advmod" and s.lowered[top] in words.SUBORDINATORS)
        opens = opens or (s.deps[top] == "advcl" and not s.children[top])  # "Supposing prices fall"
        head = s.heads[top] if opens and s.heads[top] > top else top
        if "_".join(s.lowered[cue.start : cue.stop]) in words.TIMES:
            if s.deps[head] == "advcl" and is_general(s, s.heads[head]) and not _has_happened(s, head):
                yield head, cue
        elif (
            s.deps[head] not in _CONTENT_LABELS
            or (len(cue) > 1 and head == top)
            or (top == 0 and s.tags[top] in ("VBG", "VBN") and s.deps[top] != "amod")
            or (s.lowered[top] in ("if", "unless") and (s.deps[head] != "ccomp" or head < s.heads[head]))
        ):
            yield head, cue
    for head in labelled(s, ("advcl",)):
        start = s.subtree(head)[0]
        # "Had she known, ...". A parser may leave the first word of the sentence out of its clause.
        for first in {start, 0} if start == 1 else {start}:
            if s.lowered[first] in ("had", "should", "were") and any(first < i for i in dependants(s, head, SUBJECTS)):
                yield head, range(first, first + 1)
    yield from ((head, range(head, head + 1)) for head in _unmarked_conditions(s))
    for index, word in enumerate(s.lowered):
        if word == "but" and s.deps[index] == "prep":  # "Everyone but the cook"
            yield index, range(index, index + 1)


def _only_looks_like_one(s: ParsedSentence, cue: range) -> bool:
    """ "Providing seed money" and "stepped aside", but not "providing it is dry" or "the roof aside"."""
    if s.lowered[cue.start : cue.stop] == ("aside",):
        return s.heads[cue[0]] < cue[0] and is_verb(s, s.heads[cue[0]])
    return s.lemmas[cue[0]] == "provide" and bool(dependants(s, cue[0], ("dobj",)))


def _unmarked_conditions(s: ParsedSentence) -> Iterator[int]:
    """What stands in front of a rule or a forecast, and says when it holds."""
    for head in labelled(s, ("advcl", "prep")):
        claim = s.heads[head]
        if s.lowered[head] == "among" and any(head < each < claim for each in dependants(s, claim, SUBJECTS)):
            yield head  # "Among young voters, he won"
        elif head < claim and is_verb(s, claim) and is_general(s, claim):
            bare = s.tags[head] in ("VBN", "JJ") and not dependants(s, head, SUBJECTS | AUXILIARIES | {"mark"})
            openers = {s.lowered[each] for each in (head, *dependants(s, head, ("mark",)))}
            if bare or openers & words.CIRCUMSTANCES:  # "Left alone, it heals"
                yield head
    yield from _settings(s)
    for claim in labelled(s, ("conj",)):
        order = s.heads[claim]
        if (
            s.tags[order] == "VB"
            and dependants(s, claim, SUBJECTS)
            and not dependants(s, order, SUBJECTS | AUXILIARIES)
        ):
            yield order  # "Miss a payment and we will sue"


def _settings(s: ParsedSentence) -> Iterator[int]:
    """A phrase in front that says where a claim holds: "On Windows", "In mice", "In his dream"."""
    for noun in labelled(s, ("pobj",)):
        head, lemma = s.heads[noun], s.lemmas[noun].lower()
        claim = s.heads[head]
        is_fronted = is_verb(s, claim) and any(head < each for each in dependants(s, claim, SUBJECTS) if each < claim)
        if not is_fronted or s.lowered[head] not in words.SETTINGS or s.lemmas[claim] in words.PLAIN_REPORTS:
            continue
        is_kind = s.tags[noun] == "NNS" and not dependants(s, noun, ("det", "poss", "nummod"))
        is_idle = lemma in _IDLE_SETTINGS or s.pos[noun] not in ("NOUN", "PROPN")
        if lemma in words.FICTIONS or (not is_idle and (is_kind or (is_general(s, claim) and s.tags[claim] != "VBG"))):
            yield head


def _has_happened(s: ParsedSentence, verb: int) -> bool:
    """ "He will face an inquiry after his horse *failed* a test", but not "he would leave once it *failed*"."""
    imagined = any(s.lowered[each] in ("would", "'d", "could", "might") for each in s.children[s.heads[verb]])
    return s.tags[finite_verb(s, verb)] == "VBD" and not imagined


@rule("condition", "A claim keeps its conditions and exceptions.")
def condition(s: ParsedSentence) -> Iterator[Finding]:
    for head, cue in conditions(s):
        wanted = sorted({*cue, head})
        claims = up_to_verb(s, head) + (conjuncts(s, head) if s.tags[head] == "VB" else [])
        # A parser readily takes a condition for part of the nearest clause, though it governs the whole.
        while s.deps[claims[-1]] in ("advcl", "parataxis") or (cue[0] == 0 and claims[-1] < s.root):
            if s.heads[claims[-1]] in claims:
                break
            claims.append(s.heads[claims[-1]])
        clauses = all_need(claims, wanted) + all_need([head], cue)
        # Nor may the condition be told as fact.
        yield cue[0], clauses + all_need([head], [s.heads[head]] if is_verb(s, head) else [])


def implied_negatives(s: ParsedSentence) -> Iterator[tuple[range, list[int]]]:
    """The words that imply "not", each with the heads of what they deny."""
    for index, lemma in enumerate(s.lemmas):
        cue = range(index, index + 1)
        if lemma in words.NEGATIVE_VERBS and s.pos[index] == "VERB" and s.deps[index] != "amod":
            yield cue, _content(s, index)
        elif lemma == "too" and s.deps[index] == "advmod" and s.heads[index] > index:
            degree = s.heads[index]
            later = (each for head in (degree, *s.ancestors(degree)[:2]) for each in s.children[head] if each > degree)
            yield cue, [degree, *(each for each in later if s.deps[each] in ("xcomp", "advcl", "relcl", "acl"))]
        elif is_scarce(s, index):
            yield cue, up_to_verb(s, index)
    for cue in find(s, words.NEGATIVE_WORDS):
        following = next_word(s, cue) if len(cue) > 1 else []
        yield cue, [*following, *(each for index in cue for each in _content(s, index))]


def is_scarce(s: ParsedSentence, index: int) -> bool:
    """ "Few voters" and "little hope", but not "a few voters" or "the little house"."""
    if s.lowered[index] not in words.SCARCE:
        return False
    head = s.heads[index] if s.deps[index] in ("amod", "advmod") else index
    determined = dependants(s, head, ("det", "poss", "quantmod")) or s.lowered[index - 1 : index] == ("a",)
    return not determined and not (s.lowered[index] == "little" and s.tags[head] in ("NNS", "NNP"))


def _content(s: ParsedSentence, head: int) -> list[int]:
    """The complements of a word, and those of its preposition: "stopped them *from* leaving"."""
    near = [each for each in s.children[head] if s.lowered[each] in ("for", "from", "of", "to", "on") and each > head]
    below = [each for word in (head, *near) for each in dependants(s, word, (*_CONTENT, "acl"))]
    return [member for each in below for member in (each, *conjuncts(s, each))]


@rule("implied_negative", "What did not happen keeps the word that says so, as in “failed to”, “too … to” or “few”.")
def implied_negative(s: ParsedSentence) -> Iterator[Finding]:
    for cue, denied in implied_negatives(s):
        if clauses := all_need(denied, cue):
            yield cue[0], clauses
    for index, word in enumerate(s.lowered):
        if word == "without" and s.deps[index] == "prep":
            yield index, [needs(verb, index) for verb in qualified(s, index) if is_general(s, verb)]
        elif word == "no" and s.deps[noun := s.heads[index]] == "pobj" and is_verb(s, s.heads[s.heads[noun]]):
            yield index, all_need(qualified(s, s.heads[noun]), [s.heads[noun], index, noun])  # "In no way"
