"""The paper's rules, checked straight from a parse, with none of the engine's clauses."""

import json
import math
from itertools import groupby

import pytest

from compressor import Compressor
from compressor.parsing import tokenise
from tests.compressor.sentences import NEWS

MODIFIERS = {"amod", "advmod", "nummod", "compound", "nmod", "npadvmod", "appos", "poss", "prep", "agent", "quantmod"}
ARGUMENTS = {"nsubj", "nsubjpass", "csubj", "expl", "dobj", "dative", "attr", "acomp", "oprd"}


def breaches(s, kept):
    verbs = {i for i in range(len(s)) if s.pos[i] in ("VERB", "AUX")}
    verbs -= {i for i in verbs if s.deps[i] in ("aux", "auxpass", "amod", "compound", "prep")}
    found = {
        "verb": verbs and not verbs & kept,
        "min_length": len(kept) < min(len(s), max(5, math.ceil(0.4 * len(s) - 1e-9))),
    }
    yield from (name for name, broken in found.items() if broken)
    for i, (word, tag, dep, head) in enumerate(zip(s.words, s.tags, s.deps, s.heads, strict=True)):
        orphan, apart = i in kept and head not in kept, (i in kept) != (head in kept)
        objects = [j for child in s.children[i] if s.deps[child] == "pobj" for j in s.subtree(child) if j > i]
        below = [j for j in s.subtree(head if dep == "mark" else i) if j > i]
        inside = [j for j in (below if dep == "mark" else objects) if s.words[j].isalnum()]
        later = [j for j in s.children[head] if s.deps[j] == "conj"]
        found = {
            "modifier": dep in MODIFIERS and orphan,
            "determiner": dep == "det" and word.isalpha() and orphan,
            "not": word.lower() in ("not", "n't") and apart,
            "possessive": tag == "PRP$" and dep == "poss" and apart,
            "genitive": dep == "case" and apart,
            "argument": dep in ARGUMENTS and head in verbs and apart,
            "introducer": dep in ("prep", "mark") and word.isalpha() and i not in kept and kept.intersection(inside),
            "phrase": dep in ("prep", "mark") and word.isalpha() and i in kept and inside and kept.isdisjoint(below),
            "conjunction": dep == "cc" and later and head < i < later[0] and (i in kept) != ({head, later[0]} <= kept),
            "brackets": i in kept and s.words[:i].count("(") > s.words[:i].count(")") and ")" in s.words[i:],
            "pronoun": tag == "PRP" and i not in kept,
        }
        yield from (name for name, broken in found.items() if broken)


def check(documents):
    for document in Compressor("sig").score_documents(documents):
        for sentence in document:
            result = sentence.compress()
            assert set(breaches(sentence.parsed, set(result.kept))) <= set(result.relaxed), result.text


def test_sig_breaks_no_rule_that_it_does_not_name():
    check([[*NEWS, "(He left the house very early that day.)", "Prices fell (he said so) in May."]])


def test_the_check_catches_the_language_model_alone():
    [document] = Compressor("lm").score_documents([NEWS])
    assert len({name for each in document for name in breaches(each.parsed, set(each.compress().kept))}) >= 5


@pytest.mark.parametrize("corpus", ["written", "broadcast"])
def test_sig_compresses_a_whole_corpus_within_the_rules(shared_data, corpus):
    rows = map(json.loads, (shared_data / "corpora" / f"{corpus}.dev.jsonl").read_text().splitlines())
    documents = groupby(rows, key=lambda row: row["document"])
    check([[tokenise(row["text"], pretokenized=True) for row in document] for _, document in documents])
