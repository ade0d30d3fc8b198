import random
from dataclasses import replace

import pytest

from compressor import Compressor
from compressor.parsing import parse, tokenise
from compressor.parsing.sentence import Arc
from compressor.relaxing import ORDER
from compressor.rules import RULES, broken_rules, constraints
from compressor.systems import ALWAYS, CAREFUL, PAPER
from tests.compressor.sentences import NEWS, kept_by, parsed

# A rule, a sentence, a compression that obeys the rule, and one that breaks it.
CASES = [
    ("modifier", "She bought a red car.", "She bought a car.", "She bought a red."),
    ("determiner", "She bought a red car.", "She bought car.", "She bought a."),
    ("not", "He did not leave town.", "He did not leave.", "He did leave."),
    ("possessive", "She sold her old car.", "She sold her car.", "She sold car."),
    ("genitive", "She took John's gift.", "She took gift.", "She took John gift."),
    ("argument", "He became a player in May.", "He became a player.", "He became in May."),
    ("argument", "It is now bundled with paper.", "It is bundled with paper.", "It is bundled."),
    ("argument", "She gave him a book.", "She gave him book.", "She gave a book."),
    ("argument", "The soup is very hot.", "The soup is hot.", "The soup is."),
    ("copula", "The crews were on the scene quickly.", "The crews were on the scene.", "The crews were."),
    ("verb", "The soup is very hot.", "Soup is.", "The soup hot."),
    ("introducer", "They slept in the barn.", "They slept in barn.", "They slept the barn."),
    ("introducer", "He left because it rained.", "He left.", "He left it rained."),
    ("introducer", "He smiled when she arrived.", "He smiled.", "He smiled she arrived."),
    ("phrase", "They slept in the barn.", "They slept.", "They slept in."),
    ("conjunction", "We saw cats and dogs.", "We saw dogs.", "We saw cats dogs."),
    ("conjunction", "We saw cats and dogs.", "We saw cats.", "We saw cats and."),
    ("conjunction", "We saw cats, pigs and dogs.", "We saw pigs and dogs.", "We saw cats and dogs."),
    ("brackets", "The firm (a bank) failed.", "The firm failed.", "The firm bank failed."),
    ("pronoun", "The dog saw him.", "Saw him.", "The dog saw."),
    ("negation", "She never eats meat.", "She never eats.", "She eats meat."),
    ("negation", "He doesn't like it.", "He doesn't like.", "He does like it."),
    ("negation", "They found no evidence there.", "They found no evidence.", "They found evidence."),
    ("negation", "He left without a coat.", "He left without coat.", "He left."),
    ("negation", "The plan is not good.", "Plan is not good.", "The plan good."),
    ("negation", "Nobody was hurt today.", "Nobody was hurt.", "Was hurt today."),
    ("negation", "They did not stop and help us.", "They did not help us.", "They did help us."),
    ("negation", "They will not stop but continue.", "They will continue.", "They will not continue."),
    ("negation", "He said nothing and left the room.", "He left the room.", "Nothing left the room."),
    ("negation", "She did not call, nor did she write.", "She did not call.", "Did she write."),
    ("narrowing", "He did not call, nor did he write often.", "He did not call.", "He did not call, nor did he write."),
    ("limit", "It has 12 shops and 200 vans.", "It has shops and vans.", "It has 12 shops and vans."),
    ("sign", "It takes ~ 40 minutes now.", "It takes ~ 40 minutes.", "It takes 40 minutes."),
    ("name", "They met President Barack Obama.", "They met Barack Obama.", "They met Obama."),
    ("number", "It rose 12% in May.", "It rose in May.", "It rose 12 in May."),
    ("number", "It cost $4 million today.", "It cost $4 million.", "It cost $4 today."),
    ("number", "We walked five miles home.", "We walked home.", "We walked miles home."),
    ("whole_word", "I can't go and he'll stay.", "He'll stay.", "I ca go."),
    ("auxiliary", "The bill has been signed.", "Bill has been signed.", "The bill signed."),
    ("auxiliary", "The man who was held left.", "The man held left.", "The man who held left."),
    ("particle", "They gave up quickly.", "They gave up.", "They gave quickly."),
    ("article", "She bought a red car.", "She bought a car.", "She bought red car."),
    ("article", "The shop opens next spring.", "The shop opens.", "The shop opens spring."),
    ("correlative", "Come as soon as possible.", "Come soon.", "Come as soon."),
    ("reporting", "Officials said that the road was shut.", "The road was shut.", "That the road was shut."),
    ("reporting", "The road was shut, officials said.", "The road was shut.", "Officials said."),
    ("pair", "He called it “a big mistake”.", "He called it a mistake.", "He called it “a mistake."),
    ("pair", "The firm (a bank) failed.", "The firm (bank) failed.", "The firm () failed."),
    ("unpaired", "“We lost the game.", "We lost.", "“We lost."),
    ("comma", "The mayor, a keen cyclist, resigned.", "The mayor resigned.", "The mayor, resigned."),
    (
        "comma",
        "The mayor, a keen cyclist, resigned.",
        "The mayor, a cyclist, resigned.",
        "The mayor, a cyclist resigned.",
    ),
    ("opening", "However, profits fell.", "Profits fell.", ", profits fell."),
    ("separator", "Sadly, the mayor left, angry.", "The mayor left.", "The mayor left,."),
    ("full_stop", "Did the mayor leave?", "Did mayor leave?", "Did the mayor"),
    ("main_clause", "The man who sang left.", "The man left.", "The man who sang."),
    ("main_clause", "Officials did not say he was guilty.", "Officials did not say.", "He was guilty."),
    ("subject", "The old man came and left.", "The man left.", "Came and left."),
    ("copula", "The soup is very hot.", "The soup is hot.", "The soup is."),
    ("copula", "The crews were on the scene quickly.", "The crews were on the scene.", "The crews were."),
    ("complement", "They want to sell the farm.", "They want to sell farm.", "They want to sell."),
    ("complement", "We met a number of farmers.", "We met a number.", "We met farmers."),
    ("preposition", "We must deal with the problem.", "We must deal with problem.", "We must deal."),
    ("attachment", "We met the man who sang.", "We met the man.", "We met who sang."),
    ("subordinator", "He left because it rained.", "He left.", "He left it rained."),
    ("coordination", "We saw cats, pigs and dogs.", "We saw cats and dogs.", "We saw cats dogs."),
    ("coordination", "China and India are growing fast.", "China and India are growing.", "China are growing."),
    ("complement", "Ten are still listed as missing.", "Ten are listed as missing.", "Ten are listed as."),
    ("completion", "A further 300 have left today.", "A further 300 have left.", "A 300 have left."),
    ("completion", "They cut the tip of the old pipe.", "They cut the tip of the pipe.", "They cut the tip."),
    ("completion", "She put the keys on the old shelf.", "She put the keys on the shelf.", "She put the keys."),
    ("completion", "We met a man who lives in Hull.", "We met a man.", "We met a man who lives."),
    ("completion", "She left two days ago.", "She left.", "She left ago."),
    ("completion", "It was a long, cold night.", "It was a cold night.", "It was a long cold night."),
    ("completion", "He has multiple sclerosis now.", "He has multiple sclerosis.", "He has sclerosis."),
    ("completion", "She was missing for two weeks.", "She was missing.", "She was missing for weeks."),
    ("completion", "He lives with his wife and mother.", "He lives with his wife.", "He lives with mother."),
    ("dashes", "Two states — Spain and Italy — agreed.", "Two states agreed.", "Two states and Italy agreed."),
    ("report", "Some experts say that it is safe.", "Some experts say it is safe.", "It is safe."),
    ("implied_negative", "It is in no way a real threat.", "It is in no way a threat.", "It is a threat."),
    ("narrowing", "Half of young voters stayed home.", "Half of young voters stayed.", "Half of voters stayed."),
    ("completion", "Two of the old schools shut.", "Two of the schools shut.", "Two of schools shut."),
    ("closing", "Sadly, the mayor left, angry.", "The mayor left.", "The mayor left,."),
    ("fixed_phrase", "It hit a village as well as farms.", "It hit a village.", "It hit a village as as farms."),
    ("dashes", "The mayor — a cyclist — resigned.", "The mayor resigned.", "The mayor — a cyclist resigned."),
    ("dashes", "It left at noon (1100 GMT) today.", "It left at noon (1100 GMT).", "It left at noon 1100 GMT."),
    ("dashes", "He met the old mayor — a cyclist.", "He met the mayor — a cyclist.", "He met the mayor a cyclist."),
    ("sentence_break", "It rained all day. We stayed in.", "It rained. We stayed in.", "It rained we stayed in."),
    ("sentence_break", "It rained. Sadly we stayed in.", "We stayed in.", "It rained. we stayed in."),
    ("pause", "Sales fell in May, hurting us.", "Sales fell, hurting us.", "Sales fell hurting us."),
    ("pause", "As you may well know, he left.", "As you know, he left.", "As you know he left."),
    ("pause", "It rained all day; we stayed in.", "It rained; we stayed in.", "It rained we stayed in."),
    ("pause", "He wrote to Jo, the mayor, in May.", "He wrote to Jo in May.", "He wrote to Jo the mayor."),
    ("pause", "Jo, the mayor, today left.", "Jo, the mayor, left.", "Jo, the mayor left."),
    ("quotation", 'He called it "a fine mess" today.', 'He called it "a fine mess".', "He called it a fine mess."),
    ("quotation", 'He called it "a fine mess" today.', "He called it.", 'He called it "a mess".'),
    ("dashes", "(Photo) The old mayor left.", "The mayor left.", "Photo The mayor left."),
    ("coordination", "It lies between Leeds and York.", "It lies.", "It lies between York."),
    ("completion", "He admitted fraud and other crimes.", "He admitted fraud.", "He admitted fraud and crimes."),
    ("completion", "It was late, so we went home.", "We went home.", "It was late, we went home."),
    ("condition", "Among young men, he won easily.", "Among young men, he won.", "He won easily."),
    ("narrowing", "It is only open in June.", "It is only open in June.", "It is only open."),
    ("antecedent", "The firm said it would close soon.", "The firm said it would close.", "It would close soon."),
    ("antecedent", "Tesco said its sales rose sharply.", "Tesco said its sales rose.", "Its sales rose."),
    ("subordinator", "We sang because Jo won and Al lost.", "We sang because Al lost.", "We sang Al lost."),
    ("attachment", "Bring a steel pot and a spoon.", "Bring a spoon.", "Bring steel a spoon."),
    ("coordination", "He met Jo and a niece, Ann.", "He met Jo and a niece.", "He met Jo Ann."),
    ("coordination", "It rained but he left and went home.", "He went home.", "It rained he and went home."),
    ("completion", "It eased the worst effects fast.", "It eased effects.", "It eased worst effects."),
    ("completion", "They moved him from Leeds to York.", "They moved him to York.", "They moved him from Leeds."),
    ("completion", "We met Jo, the woman who won.", "We met Jo.", "We met Jo, woman who won."),
    ("hedge", "He allegedly stole the old car.", "He allegedly stole the car.", "He stole the car."),
    ("hedge", "In theory, the plan works well.", "In theory, the plan works.", "The plan works."),
    ("hedge", "Naps may help and calm you.", "Naps may calm you.", "Naps calm you."),
    ("report", "She claimed that he left early.", "She claimed he left.", "He left early."),
    ("report", "The dam is unsafe, engineers fear.", "Dam is unsafe, engineers fear.", "The dam is unsafe."),
    ("report", "According to the firm, it is safe now.", "According to the firm, it is safe.", "It is safe now."),
    ("report", "He tried to sell the old farm.", "He tried to sell the farm.", "Sell the farm."),
    ("condition", "We will sail at noon unless it rains.", "We will sail unless it rains.", "We will sail at noon."),
    ("condition", "The staff get a big bonus, except Jo.", "Staff get a bonus, except Jo.", "The staff get a bonus."),
    ("condition", "He would leave once it failed badly.", "He would leave once it failed.", "He would leave."),
    ("condition", "Left alone, the cut heals fast.", "Left alone, the cut heals.", "The cut heals fast."),
    ("condition", "With more rain, crops will grow.", "With rain, crops will grow.", "Crops will grow."),
    ("condition", "Pay late and we will sue you.", "Pay late and we will sue.", "We will sue you."),
    ("condition", "Save for fraud, we accept no blame.", "Save for fraud, we accept no blame.", "We accept no blame."),
    ("hedge", "To the best of my knowledge, it is dry now.", "To the best of my knowledge, it is dry.", "It is dry."),
    ("hedge", "As a rough guide, it takes a full day.", "As a rough guide, it takes a day.", "It takes a day."),
    ("limit", "The old bridge is safe for cars.", "The bridge is safe for cars.", "The bridge is safe."),
    (
        "narrowing",
        "Whoever parks here will be fined.",
        "Whoever parks here will be fined.",
        "Whoever parks will be fined.",
    ),
    ("narrowing", "At no point did he lie knowingly.", "At no point did he lie knowingly.", "At no point did he lie."),
    ("narrowing", "They ruled out forced cuts.", "They ruled out forced cuts.", "They ruled out cuts."),
    ("limit", "It employs about 90 local people.", "It employs people.", "It employs 90 people."),
    ("limit", "It lasts up to three days.", "It lasts.", "It lasts three days."),
    ("limit", "Some of the banks failed badly.", "Some of the banks failed.", "The banks failed."),
    ("limit", "We refund only members now.", "We refund only members.", "We refund members."),
    ("implied_negative", "The old bridge is too weak to use.", "The bridge is too weak.", "The bridge is weak to use."),
    ("implied_negative", "Few voters like the new tax.", "Few voters like the tax.", "Voters like the tax."),
    ("standing", "They seized 300 fake passports.", "They seized fake passports.", "They seized passports."),
    ("alternative", "You need a degree or a licence now.", "You need a degree or a licence.", "You need a degree."),
    ("narrowing", "No one was badly hurt, police said.", "No one was badly hurt.", "No one was hurt."),
    ("narrowing", "We cut all flights to Iceland today.", "We cut flights to Iceland.", "We cut all flights."),
    (
        "completion",
        "In 1535 it rained, and in 1550 it snowed.",
        "It rained, and it snowed.",
        "In 1535 it rained, and it snowed.",
    ),
    ("completion", "They reached next year's World Cup.", "They reached next year's Cup.", "They reached World Cup."),
    ("unpaired", "Name the person(s) who came.", "Name the person(s).", "Name the person(s who came."),
    ("comma", "Jo Smith, the mayor, and Al Jones left.", "Jo Smith and Al Jones left.", "Jo Smith, and Al Jones left."),
    (
        "pause",
        "The winner, Jo Smith, who grew up here, left.",
        "The winner, Jo Smith, left.",
        "The winner, Jo Smith left.",
    ),
    (
        "pause",
        "The wreck is, apparently, still too hot.",
        "The wreck is, apparently, hot.",
        "The wreck is apparently, hot.",
    ),
    ("comma", "It is a cheap, stable, open system.", "It is a stable system.", "It is a, stable, system."),
    (
        "quotation",
        '"The plan," he said, "is too late."',
        '"The plan," he said, "is late."',
        '"The plan" "is too late."',
    ),
    ("quotation", '"It is late," he said today.', '"It is late," he said.', '"It is late" he said.'),
    ("dashes", "We sell fruit (pears, plums and figs).", "We sell fruit (plums and figs).", "We sell fruit (, plums)."),
    ("quotation", '"Three million pounds," he said proudly.', '"Three million pounds," he said.', "he said proudly."),
    ("name", "We met Ursula von der Leyen there.", "We met Ursula von der Leyen.", "We met Ursula von Leyen."),
    ("fixed_phrase", "It is cheap but also very good.", "It is cheap but also good.", "It is cheap but good."),
    ("completion", "Some of our old plans failed.", "Some of our plans failed.", "Some of plans failed."),
    (
        "report",
        "Reports say that the club will sell him.",
        "Reports say the club will sell him.",
        "the club will sell him.",
    ),
    ("pause", "It is old but, again, it works.", "It is old but it works.", "It is old but, it works."),
    ("limit", "Only members may vote, like it or not", "Only members may vote", "members may vote"),
    ("narrowing", "If it rains hard, we stay at home.", "If it rains hard, we stay.", "If it rains, we stay at home."),
]


@pytest.mark.parametrize(("name", "text", "good", "bad"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_tells_good_from_bad(name, text, good, bad):
    found = constraints(parsed(text), [name])
    assert broken_rules(found, kept_by(text, good)) == []
    assert broken_rules(found, kept_by(text, bad)) == [name]


def test_every_rule_has_a_case_a_set_and_a_place_in_the_order_of_giving_way():
    tested = {"doubt", "risk"} | {case[0] for case in CASES}
    assert set(RULES) == tested == set(ALWAYS + PAPER + CAREFUL) == set(ORDER) - {"min_length"}


def test_a_word_needs_the_other_head_that_its_parser_thought_possible():
    text = "They saw a man with a telescope."
    sure, kept = parsed(text), kept_by(text, "They saw with a telescope.")
    assert broken_rules(constraints(sure, ["doubt"]), kept) == []
    assert broken_rules(constraints(replace(sure, doubts=(Arc(4, 3, "prep"),)), ["doubt"]), kept) == ["doubt"]


@pytest.mark.parametrize(("risk", "broken"), [(0.1, []), (0.2, ["completion"]), (0.5, ["completion", "risk"])])
def test_a_parser_s_risks_overrule_a_pattern_or_add_to_it(risk, broken):
    text = "They cut the tip of the pipe."
    sentence = replace(parsed(text), risks=(0, 0, 0, 0, risk, 0, 0, 0))
    assert broken_rules(constraints(sentence, ["completion", "risk"]), kept_by(text, "They cut the tip.")) == broken


@pytest.mark.parametrize(
    "text",
    [
        "The trainer will face an inquiry after his horse failed a test.",
        "The chairman stepped aside in May.",
        "In addition to providing seed money, the agency wrote new rules.",
    ],
)
def test_what_only_looks_like_a_condition_is_none(text):
    assert constraints(parsed(text), ["condition"]) == []


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("She did not read the final report.", "final"),
        ("The bank will not close its rural branches.", "rural"),
        ("It does not cover the damage caused by heavy floods.", "heavy"),
        ("In the event that the patient bleeds heavily, call us.", "heavily"),
        ("People who download films illegally are committing a crime.", "illegally"),
    ],
)
def test_narrowing_reaches_into_definite_phrases_and_progressive_rules(text, word):
    [sentence], kept = parse([tokenise(text)], "distilled"), kept_by(text, text.replace(f" {word}", ""))
    assert broken_rules(constraints(sentence, ["narrowing"]), kept) == ["narrowing"]


def test_a_frame_whose_verb_is_taken_for_a_noun_stays_whole():
    text = "The army killed forty civilians, reports in the press claim."
    found = constraints(next(parse([tokenise(text)], "distilled")), ["report"])
    for short in ("The army killed forty civilians.", "The army killed forty civilians, reports."):
        assert broken_rules(found, kept_by(text, short)) == ["report"]


def test_a_bracket_that_opens_with_dots_may_stay():
    sentence = parsed("The integers (..., -1, 0, 1) have no least member.")
    assert broken_rules(constraints(sentence, ["dashes"]), range(len(sentence))) == []


def test_a_conjunction_needs_the_clause_that_it_joins_wherever_the_parser_hangs_it():
    text = "Experts say this year's pace is not likely to beat the record, but investor demand remains very strong."
    outputs = [each.text for each in Compressor().score(text).every_length().values()]
    assert [each for each in outputs if "but" in each and "pace" not in each] == []
    assert any("pace" not in each for each in outputs)


def test_a_stray_last_comma_may_go():
    text = "It is over, I think,."
    assert broken_rules(constraints(parsed(text), ["pause"]), kept_by(text, "It is over, I think.")) == []


def test_with_careful_rules_a_frame_can_take_its_that_away():
    text = "Officials said that the road was shut."
    kept = kept_by(text, "The road was shut.")
    assert broken_rules(constraints(parsed(text), PAPER), kept) == ["introducer"]
    assert broken_rules(constraints(parsed(text), PAPER + CAREFUL), kept) == []


def test_a_whole_sentence_obeys_the_careful_rules():
    for text in NEWS:
        assert broken_rules(constraints(parsed(text), CAREFUL), range(len(parsed(text)))) == []


def test_word_salad_gives_well_formed_clauses():
    chance = random.Random(0)
    words = [token.text for text in NEWS for token in tokenise(text)] + list("/,;:-()'\"") * 3
    salads = [" ".join(chance.choices(words, k=chance.randint(1, 15))) for _ in range(200)]
    for sentence in parse(tokenise(text, pretokenized=True) for text in salads):
        literals = [literal for each in constraints(sentence, RULES) for clause in each.clauses for literal in clause]
        assert all(-len(sentence) <= literal < len(sentence) for literal in literals)
