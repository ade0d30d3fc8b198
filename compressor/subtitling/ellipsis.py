"""Words that written English needs, but that subtitles can leave out, since a viewer supplies them."""

import re
from collections.abc import Iterator

from compressor.faults import meaning_faults
from compressor.languages.english.speech import ELLIPSES
from compressor.parsing import ParsedSentence
from compressor.parsing.sentence import ENGLISH_LABELS
from compressor.rules.syntax import SUBJECTS, dependants


def understood_words(sentence: ParsedSentence) -> list[range]:
    if sentence.labels != ENGLISH_LABELS:
        return []
    text = "".join(f"{word.replace(' ', '_')} " for word in sentence.lowered)
    spans = [match.span(1) for pattern in ELLIPSES for match in re.finditer(pattern, text)]
    found = [range(text.count(" ", 0, start), text.count(" ", 0, end)) for start, end in spans]
    everything = set(range(len(sentence)))
    return [each for each in (*found, *_clause_openers(sentence)) if not meaning_faults(sentence, everything - {*each})]


def _clause_openers(s: ParsedSentence) -> Iterator[range]:
    for index in range(1, len(s) - 2):
        word, verb = s.lowered[index], s.heads[index]
        subject = next(iter(dependants(s, verb, SUBJECTS)), -1)
        if word == "that" and s.deps[verb] in ("ccomp", "acl", "relcl") and index < subject:
            if s.pos[index - 1] in ("VERB", "ADJ", "NOUN", "PRON") and s.heads[index - 1] != verb:
                yield range(index, index + 1)  # "No proof [that] he did it"
        elif index == subject and s.deps[verb] == "relcl" and s.lowered[index + 1] in ("is", "are"):
            if s.tags[index] in ("WDT", "WP") and (s.tags[index + 2] == "IN" or s.lowered[index + 2] in ("no", "not")):
                yield range(index, index + 2)  # "Sites [that are] in use"
        elif index == subject and s.deps[verb] == "conj" and s.deps[index - 1] == "cc" and s.tags[index] == "PRP":
            earlier = [s.lowered[each] for each in dependants(s, s.heads[verb], SUBJECTS)]
            if word in earlier and s.words[index + 1].isalpha():
                yield range(index, index + 1)  # "We came and [we] saw"
