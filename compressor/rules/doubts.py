"""The careful rules that heed what a parser knows beyond its tree: other readings, and the risk of each deletion."""

from collections.abc import Iterator

from compressor.languages.english.meaning import PLAIN_REPORTS
from compressor.parsing import ParsedSentence
from compressor.punctuation import is_mark
from compressor.rules.clauses import Finding, needs, rule
from compressor.rules.syntax import AUXILIARIES, SUBJECTS, conjuncts, sharing

_REQUIRED = SUBJECTS | AUXILIARIES | {"dobj", "attr", "acomp", "oprd", "xcomp", "ccomp", "pobj", "pcomp", "prt", "neg"}
# These can stay when their head goes.
_FREE = frozenset({"conj", "appos", "parataxis", "cc"})
# Chosen on dev. A lower limit makes outputs at a low rate sounder, but longer than was asked.
MOST_RISK = 0.25


@rule("doubt", "Where the parser is unsure what a word hangs on, the output must hold together either way.")
def doubt(s: ParsedSentence) -> Iterator[Finding]:
    for word, head, dep in s.doubts:
        if is_mark(s.words[word]) or is_mark(s.words[head]) or dep in _FREE:
            continue
        free_clause = dep == "ccomp" and (word < head or s.lemmas[head] in PLAIN_REPORTS)
        clauses = [] if free_clause else [needs(word, head, *(sharing(s, head) if word < head else ()))]
        if dep in _REQUIRED:
            clauses.append(needs(head, word, *conjuncts(s, word)))
        yield word, clauses


@rule("risk", "A phrase stays if the sentence may well be broken or false without it.")
def risk(s: ParsedSentence) -> Iterator[Finding]:
    for word, chance in enumerate(s.risks):
        if chance > MOST_RISK:
            yield word, [(word,) if word == s.root else needs(s.heads[word], word)]
