import json
import random
from pathlib import Path

import pytest

from benchmarks.faults import changes_meaning
from compressor import Budget, Compressor
from compressor.faults import check_deletions, meaning_checks, meaning_faults
from compressor.parsing import tokenise
from compressor.rules.clauses import holds
from tests.compressor.sentences import NEWS, kept_by, parsed

THEFT = "The treasurer allegedly stole nearly half of the club's savings."
CLAIMS = [json.loads(line) for line in (Path(__file__).parent / "meaning.jsonl").read_text("utf-8").splitlines()]


def faults(text, compression):
    [[found]] = check_deletions([(tokenise(text), [kept_by(text, compression)])])
    return found


@pytest.mark.parametrize(
    ("text", "compression", "messages"),
    [
        (
            THEFT,
            "The treasurer stole half of the savings.",
            ["drops “allegedly”, a hedge", "drops “nearly”, a limit or an approximation"],
        ),
        (THEFT, "The treasurer allegedly stole nearly half of the savings.", []),
        ("No one was badly hurt.", "No one was hurt.", ["drops “badly”, which widens the claim"]),
        ("She has not left.", "She has left.", ["drops “not”, a negation"]),
        ("It lasts up to three days.", "It lasts three days.", ["drops “up to”, a limit or an approximation"]),
        ("We will sail unless it rains.", "We will sail.", ["drops “unless it rains”, a condition or an exception"]),
        ("It helped <5% of them.", "It helped 5% of them.", ["drops “<”, a limit or an approximation"]),
        ("It has 500+ members.", "It has 500 members.", ["drops “+”, a limit or an approximation"]),
        ("Police said that >200 came.", ">200 came.", []),
        ("It fell by between 5 and 10%.", "It fell by 10%.", ["drops “between 5 and”, a limit or an approximation"]),
        ("It stopped short of a ban.", "It stopped.", ["drops “short of a ban”, a hedge"]),
        ("Police said that the road was shut.", "The road was shut.", []),
        ("The mayor, who allegedly lied, resigned.", "The mayor resigned.", []),
    ],
)
def test_anybodys_deletion_is_checked_in_plain_words(text, compression, messages):
    assert faults(text, compression) == messages


def test_a_page_that_tests_the_clauses_finds_a_fault_just_when_the_server_does():
    chance, verdicts = random.Random(0), set()
    for sentence in map(parsed, [*NEWS, *(claim["text"] for claim in CLAIMS)]):
        for _ in range(10):
            kept = {index for index in range(len(sentence)) if chance.random() < 0.9}
            sound = all(any(holds(each, kept) for each in check.clause) for check in meaning_checks(sentence))
            assert sound == (not meaning_faults(sentence, kept))
            verdicts.add(sound)
    assert verdicts == {True, False}


@pytest.mark.parametrize("system", ["learned", "headline", "neural", "neural-headline"])
def test_a_rate_gives_way_to_the_meaning(system):
    [scored] = Compressor(system).score_documents([[claim["text"] for claim in CLAIMS]])
    for claim, sentence in zip(CLAIMS, scored, strict=True):
        for output in (sentence.compress(), sentence.compress(Budget(rate=0.3))):
            assert not changes_meaning(sentence.parsed.words, claim["needs"], set(output.kept)), output.text
            assert output.meaning_faults == ()


def test_a_hard_budget_says_what_it_cost():
    output = Compressor().compress("The treasurer allegedly stole it.", drop=["allegedly"])
    assert output.as_json()["meaning_faults"] == ["drops “allegedly”, a hedge"]
    assert output.relaxed == ("hedge",)


def test_a_hard_budget_leaves_a_clause_rather_than_a_fragment():
    text = "And if you are rich, you can always afford a good lawyer, if the court allows it."
    assert "afford" in Compressor().compress(text, max_words=6).text


def test_a_negation_pinned_to_go_leaves_the_sentence_and_a_warning():
    output = Compressor().compress("He never visited the castle.", drop=["never"])
    assert (output.text, output.meaning_faults) == ("He visited the castle.", ("drops “never”, a negation",))


def test_the_tightest_budget_still_leaves_whole_words():
    assert "Didn't" in Compressor().compress("The minister didn't take the bribe.", max_words=2).text


def test_half_needs_no_of():
    assert faults("He took half of the money.", "He took half the money.") == []


def test_without_the_careful_rules_the_faults_are_still_told():
    output = Compressor(careful=False).compress(THEFT, drop=["allegedly"], keep=["stole"])
    assert (output.relaxed, output.meaning_faults[0]) == ((), "drops “allegedly”, a hedge")


@pytest.mark.parametrize("system", ["lm", "mod", "sen", "sig", "tree", "learned"])
def test_no_output_ends_on_a_comma_or_a_doubled_stop(system):
    texts = [*NEWS, "The loan came from Acme Co. in the spring, sadly."]
    [scored] = Compressor(system).score_documents([texts])
    outputs = [each.text for sentence in scored for each in sentence.every_length().values()]
    assert not [text for text in outputs if text.endswith((",.", "..", ","))]
    assert scored[-1].compress(Budget(keep=["Co.", "."], drop=["in", "the", "spring", "sadly"])).text.endswith("Co.")
