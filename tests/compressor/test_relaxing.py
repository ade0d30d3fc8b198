import random
from itertools import combinations, product

from compressor.relaxing import ORDER, relax
from compressor.rules import Constraint, Rule, broken_rules, obeys

SUBSETS = [[index for index, bit in enumerate(bits) if bit] for bits in product((0, 1), repeat=4)]


def constraint(name, *clauses):
    return Constraint(Rule(name, ""), 0, list(clauses))


def solutions(chosen):
    return [kept for kept in SUBSETS if all(obeys(each, kept) for each in chosen)]


def given_way(constraints):
    remaining = relax(constraints, lambda chosen: bool(solutions(chosen)), lambda chosen: solutions(chosen)[0])
    return broken_rules(constraints, solutions(remaining)[0])


def test_it_drops_the_fewest_rules_and_breaks_ties_in_order():
    names = ORDER[:7]
    for seed in range(150):
        chance = random.Random(seed)
        found = [
            constraint(chance.choice(names), tuple(chance.sample(range(-4, 4), chance.randint(1, 2))))
            for _ in range(10)
        ]
        enough = [
            dropped
            for size in range(len(names) + 1)
            for dropped in combinations(names, size)
            if solutions([each for each in found if each.rule.name not in dropped])
        ]
        expected = min(enough, key=lambda dropped: (len(dropped), [names.index(name) for name in reversed(dropped)]))
        assert set(given_way(found)) == set(expected)


def test_a_dropped_rule_still_holds_elsewhere():
    clash, elsewhere = constraint("pronoun", (0,)), constraint("pronoun", (1,))
    brackets = constraint("brackets", (~0,))
    remaining = relax([clash, elsewhere, brackets], lambda chosen: bool(solutions(chosen)), lambda _: [])
    assert remaining == [brackets, elsewhere]


def test_a_negation_outlasts_any_number_of_other_rules():
    found = [constraint("negation", (0,)), constraint("brackets", (~0,)), constraint("modifier", (~0,))]
    assert given_way(found) == ["brackets", "modifier"]
