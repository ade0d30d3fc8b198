"""Words that written English needs, but that subtitles can leave out, since a viewer supplies them."""

import re
from collections.abc import Iterator

from compressor.faults import meaning_faults
from compressor.languages.english.speech import ELLIPSES, KEEPING_PERFECT, LIKE_THEIR_PAST, REDUCING
from compressor.parsing import ParsedSentence
from compressor.parsing.sentence import ENGLISH_LABELS
from compressor.rules.meaning import is_negated
from compressor.rules.syntax import AUXILIARIES, SUBJECTS, dependants


def understood_words(sentence: ParsedSentence) -> list[range]:
    if sentence.labels != ENGLISH_LABELS:
        return []
    text = "".join(f"{word.replace(' ', '_')} " for word in sentence.lowered)
    spans = [match.span(1) for pattern in ELLIPSES for match in re.finditer(pattern, text)]
    found = [range(text.count(" ", 0, start), text.count(" ", 0, end)) for start, end in spans]
    for verb in range(len(sentence)):
        for subject in dependants(sentence, verb, SUBJECTS)[:1]:
            found += [span for finder in _IN_CLAUSES for span in finder(sentence, subject, verb)]
    everything = set(range(len(sentence)))
    return [each for each in found if not meaning_faults(sentence, everything - {*each})]


def _that(s: ParsedSentence, subject: int, verb: int) -> Iterator[range]:
    """No proof [that] he did it."""
    for at in s.children[verb] if s.deps[verb] in ("ccomp", "acl", "relcl") else ():
        follows_word = s.pos[at - 1] in ("VERB", "ADJ", "NOUN", "PRON") and s.heads[at - 1] != verb
        if s.lowered[at] == "that" and 0 < at < subject and follows_word:
            yield range(at, at + 1)


def _relative(s: ParsedSentence, subject: int, verb: int) -> Iterator[range]:
    """Sites [that are] in use; areas [that had been] hurt by floods."""
    goes_on = any(child > verb and s.deps[child] != "punct" for child in s.children[verb])
    if s.deps[verb] != "relcl" or s.tags[subject] not in ("WDT", "WP") or not goes_on or _has_partner(s, verb):
        return
    if verb == subject + 1 and s.lowered[verb] in ("is", "are"):
        if s.tags[verb + 1] == "IN" or s.lowered[verb + 1] in ("no", "not"):
            yield range(subject, verb + 1)
    else:
        yield from _subject_and_be(s, subject, verb)


def _reduced(s: ParsedSentence, subject: int, verb: int) -> Iterator[range]:
    """The glass may break if [it is] cooled. Both clauses must be about the same thing."""
    if s.deps[verb] == "advcl" and s.lowered[subject - 1] in REDUCING and not _has_partner(s, verb):
        for main in dependants(s, s.heads[verb], SUBJECTS):
            stands_for = {"NN": "it", "NNS": "they", "PRP": s.lowered[main]}.get(s.tags[main])
            has_rival = dependants(s, s.heads[verb], ("dobj",)) and s.tags[main] != "PRP"
            if s.lowered[subject] == stands_for and not has_rival:
                yield from _subject_and_be(s, subject, verb)


def _repeated_subject(s: ParsedSentence, subject: int, verb: int) -> Iterator[range]:
    """We came and [we] saw; they have fought and [they have] won."""
    if s.deps[verb] == "conj" and s.deps[subject - 1] == "cc" and s.tags[subject] == "PRP" and subject < verb:
        for first in (each for each in dependants(s, s.heads[verb], SUBJECTS) if s.lowered[each] == s.lowered[subject]):
            helpers = {(s.lowered[each + 1], s.deps[each + 1] in AUXILIARIES) for each in (first, subject)}
            if helpers == {(s.lowered[subject + 1], True)} and not is_negated(s, s.heads[verb]):
                yield range(subject, subject + 2)
            elif s.words[subject + 1].isalpha():
                yield range(subject, subject + 1)


def _perfect(s: ParsedSentence, subject: int, verb: int) -> Iterator[range]:
    """The talks [have] produced a deal. Without an object, "has lost" could be read as "is lost"."""
    helpers = dependants(s, verb, AUXILIARIES)
    if [s.lowered[each] for each in helpers if each > subject] in (["has"], ["have"], ["had"], ["'ve"]):
        is_like_past = s.lowered[verb].endswith("ed") or s.lowered[verb] in LIKE_THEIR_PAST
        near = {s.lowered[each] for each in (*s.children[verb], *s.children[s.heads[verb]])}
        is_plain = near.isdisjoint(KEEPING_PERFECT) and not is_negated(s, verb) and not _has_partner(s, verb)
        if len(helpers) == 1 and is_like_past and is_plain and dependants(s, verb, ("dobj", "ccomp", "xcomp")):
            yield range(helpers[0], helpers[0] + 1)


_IN_CLAUSES = (_that, _relative, _reduced, _repeated_subject, _perfect)


def _has_partner(s: ParsedSentence, verb: int) -> bool:
    """A second verb may lean on the words that would go: "has signed it and given it back"."""
    return bool(dependants(s, verb, ("conj",)))


def _subject_and_be(s: ParsedSentence, subject: int, verb: int) -> Iterator[range]:
    """The "it is" of "it is made" or the "they have been" of "they have been making", but no modal."""
    helpers = dependants(s, verb, AUXILIARIES)
    is_plain = [s.lemmas[each] for each in helpers] in (["be"], ["have", "be"]) and s.lowered[verb] != "going"
    if is_plain and helpers[-1] == subject + len(helpers) and s.tags[verb] in ("VBN", "VBG"):
        yield range(subject, helpers[-1] + 1)
