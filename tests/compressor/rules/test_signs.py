import pytest

from compressor import Compressor


@pytest.mark.parametrize(
    ("text", "parts", "whole"),
    [
        ("The drug worked in <5% of the patients in the trial.", "<5", "<5%"),
        ("The survey covered >200 schools across the country last year.", ">2", ">200"),
        ("Participants with a BMI > 30 were later excluded from the study.", "B>3", "BMI > 30"),
        ("The effect was significant, p < .001, in the older group.", "<1", "p < .001"),
        ("The walk takes ~ 40 minutes from the main station.", "~4", "~ 40"),
        ("It was - 5 degrees in the capital on Monday morning.", "-5", "- 5"),
        ("Patients aged ≥ 65 were given the vaccine in the first round.", "≥6", "aged ≥ 65"),
        ("Values <= 10 were treated as missing in the second analysis.", "<=1", "<= 10"),
        ("We found that x = y + 2 in all of the later trials.", "x=+2", "x = y + 2"),
        ("The fund holds > $5 million in its main account, the bank said.", ">$5", "> $5 million"),
        ("The temperature reached 40 °C in the south on Monday.", "4°C", "40°C"),
    ],
)
def test_a_sign_stays_or_goes_with_what_it_works_on(text, parts, whole):
    outputs = [each.text for each in Compressor().score(text).every_length().values()]
    assert len(outputs) > 1
    assert [each for each in outputs if whole not in each and set(parts) & set(each)] == []
