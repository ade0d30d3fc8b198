"""Constructions of manuals, papers and talk, as the default parser reads them. The sentences are model-written."""

import pytest

from compressor import Compressor
from compressor.faults import meaning_faults
from compressor.rules import broken_rules
from tests.compressor.sentences import kept_by

CASES = [
    ("condition", "On Windows, paths are very short.", "On Windows, paths are short.", "Paths are short."),
    ("condition", "In rats, the new drug cured it.", "In rats, the drug cured it.", "The drug cured it."),
    ("condition", "In his dream, the old tower walked.", "In his dream, the tower walked.", "The tower walked."),
    ("condition", "By default, it runs very fast.", "By default, it runs fast.", "It runs fast."),
    ("narrowing", "Seek urgent help for pain that lasts a week.", "Seek help.", "Seek help for pain."),
    ("narrowing", "Drink fresh juice while taking it.", "Drink juice while taking it.", "Drink juice."),
    ("narrowing", "The firm must pay you within a week.", "The firm must pay within a week.", "The firm must pay."),
    ("narrowing", "The rate among the young was 13% then.", "The rate among the young was 13%.", "The rate was 13%."),
    ("narrowing", "It is also safe for healthy adults.", "It is safe for healthy adults.", "It is safe for adults."),
    ("narrowing", "A person who knowingly lies commits a crime.", "", "A person who lies commits a crime."),
    ("narrowing", "It is the first time a boy has won since 2004.", "", "It is the first time a boy has won."),
    ("limit", "Women earn 84 cents for every dollar.", "", "Women earn 84 cents."),
    ("subject", "The top 10% own most of it.", "The top 10% own most.", "Own most of it."),
    ("attachment", "Pay was low, down 2% from last year.", "Pay was low.", "Pay was low 2%."),
    ("coordination", "Sales in Peru and Chile rose 5% and 2%, respectively.", "", "Sales in Peru and Chile rose 5%."),
    ("fixed_phrase", "The harder you push, the faster it spins.", "", "The faster it spins."),
    ("main_clause", "We never go there, so why keep paying?", "Why keep paying?", "We never go there?"),
    ("main_clause", "You haven't seen my charger, have you?", "", "Have you?"),
    ("coordination", "I trusted you, and look where it got me.", "I trusted you.", "I look where it got me."),
    ("coordination", "Sections 4, 7 and 12 survive termination.", "", "Sections 4 survive termination."),
    ("coordination", "The shop is open on weekdays but closed at weekends.", "", "The shop closed at weekends."),
    ("completion", "It will be dry in the morning and wet in the afternoon.", "", "It will be dry and wet."),
    ("completion", "Let it rest for ten minutes.", "Let it rest.", "Let it rest for minutes."),
    ("completion", "She's twice the pilot you are.", "", "She's the pilot you are."),
    (
        "fixed_phrase",
        "Just because it is legal does not mean it is right.",
        "",
        "Because it is legal does not mean it is right.",
    ),
    (
        "pause",
        "Run the installer, then restart your computer.",
        "Run the installer.",
        "Run the installer restart your computer.",
    ),
    ("pause", "It has two drawbacks: it is slow.", "It has two drawbacks.", "It has drawbacks it is slow."),
    (
        "coordination",
        "You need a drill, a level, four plugs and a pencil.",
        "You need a pencil.",
        "You need, four plugs.",
    ),
    ("completion", "It holds 120 mg of salt.", "", "It holds mg of salt."),
    ("sign", "Select File > Export now.", "Select File > Export.", "Select File Export."),
    ("sign", "We stored it at -80 °C.", "We stored it.", "We stored it at -80 C."),
]


@pytest.mark.parametrize(("name", "text", "good", "bad"), CASES)
def test_a_rule_forbids_the_faulty_deletion_alone(name, text, good, bad):
    found = Compressor().score(text).constraints
    assert name not in broken_rules(found, kept_by(text, good or text))
    assert name in broken_rules(found, kept_by(text, bad))


@pytest.mark.parametrize(
    "opening", ["In addition", "For example", "On Monday", "In 2019", "In the meantime", "In recent years"]
)
def test_an_opening_that_only_links_or_dates_a_claim_is_no_condition(opening):
    text = f"{opening}, the firm makes boats."
    assert "condition" not in broken_rules(Compressor().score(text).constraints, kept_by(text, "the firm makes boats."))


@pytest.mark.parametrize(
    ("text", "compression"),
    [
        ("In March, the firm will open a plant.", "the firm will open a plant."),
        ("The plan was approved on Tuesday by the council.", "The plan was approved by the council."),
        ("The best player scored twice and the club has since sold him.", "The best player scored twice."),
        ("Lieutenant John Smith left.", "John Smith left."),
    ],
)
def test_a_sound_deletion_from_news_raises_no_alarm(text, compression):
    assert meaning_faults(Compressor().score(text).parsed, kept_by(text, compression)) == []


def test_a_bare_sign_is_only_a_mark():
    assert "%" not in Compressor().compress("Unemployment rate (%) rose in May.", rate=0.5).text
    assert ">" not in Compressor().compress("> The council voted for the new plan on Monday.").text
