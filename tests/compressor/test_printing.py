import json
import random
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import playwright
import pytest

from compressor.parsing import tokenise
from compressor.printing import plan_as_json, print_kept, print_plan, print_source, source_text, width_before
from tests.compressor.sentences import NEWS, kept_by

PRINT_JS = Path(__file__).parents[2] / "static" / "compressor" / "print.js"
AWKWARD = ["A big apple -- an old pear / a “new” hour, ß 5 % ... don't!", "我 来了。 ¿Qué? it's 'a' (b)"]


def random_cuts():
    chance = random.Random(0)
    for text in (NEWS + AWKWARD) * 20:
        tokens = tokenise(text)
        yield tokens, sorted(chance.sample(range(len(tokens)), chance.randint(1, len(tokens))))


@pytest.mark.parametrize(
    ("penn", "printed"),
    [
        ("`` we ca n't go , '' he said .", '"We can\'t go," he said.'),
        ("it cost US$ 5 -LRB- or 3 % -RRB- !", "It cost US$5 (or 3%)!"),
        ("the workers ' union 's ` big ' day", "The workers' union's 'big' day"),
        ('he said " no " , then " yes " .', 'He said "no", then "yes".'),
        ('it is over , " she said', 'It is over," she said'),
        ("iPhone sales rose and\\/or fell - twice", "iPhone sales rose and/or fell - twice"),
        ("5 men left", "5 men left"),
    ],
)
def test_penn_tokens_print_as_text(penn, printed):
    assert print_kept(tokenise(penn, pretokenized=True)) == printed


@pytest.mark.parametrize("text", NEWS)
def test_raw_text_prints_as_it_was(text):
    assert print_kept(tokenise(text)) == print_source(tokenise(text)) == text


@pytest.mark.parametrize(
    ("text", "compression"),
    [
        ("Later, the men (all three) left, quietly.", "The men (three) left."),
        ("She said “the old ship sank”.", "“The ship sank”."),
        ("John Smith's dog—a big pug—ran.", "John's dog—a pug—ran."),
        ("It cost $5 million, or 3%.", "It cost million, or 3%."),
    ],
)
def test_spacing_survives_deletion(text, compression):
    assert print_kept(tokenise(text), kept_by(text, compression)) == compression


@pytest.mark.parametrize(
    ("word", "article"),
    [
        *((word, "an") for word in ("apple", "hour", "FBI", "8-year-old", "18th", "umbrella", "unimportant", "MP")),
        *((word, "a") for word in ("pear", "European", "university", "NATO", "US", "one-off", "180", "UN")),
    ],
)
def test_articles_are_mended_on_request(word, article):
    for source in ("a big", "an old"):
        tokens = tokenise(f"see {source} {word}", pretokenized=True)
        assert print_kept(tokens, [0, 1, 3], articles=True) == f"See {article} {word}"
        assert print_kept(tokens, [0, 1, 3]) == f"See {tokens[1].text} {word}"


def test_the_source_s_own_article_and_a_capital_letter_are_left():
    assert (
        print_kept(tokenise("an historic Plan A now ends"), [0, 1, 2, 3, 5], articles=True) == "An historic Plan A ends"
    )


def test_uniform_printing_hides_where_a_text_came_from():
    styles = ["“It’s over”—he said.", "`` It 's over '' --- he said .", '"It\'s over" - he said.']
    assert {print_kept(tokenise(text), uniform=True) for text in styles} == {'"It\'s over" – he said.'}


def test_exports_keep_the_source_s_tokens():
    tokens = tokenise("`` an old pear , '' -LRB- x -RRB-", pretokenized=True)
    assert source_text(tokens, [0, 1, 3, 5, 6]) == "`` an pear '' -LRB-"


def test_the_printed_length_is_a_sum_over_adjacent_pairs():
    for tokens, kept in random_cuts():
        plan = print_plan(tokens, articles=True)
        length = sum(width_before(plan, *pair) for pair in pairwise(kept)) + len(plan[kept[-1]].text)
        assert length == len(print_kept(tokens, kept, articles=True))


def test_the_browser_s_printer_agrees(tmp_path):
    cuts = list(random_cuts())
    shutil.copy(PRINT_JS, tmp_path / "print.mjs")
    (tmp_path / "run.mjs").write_text(
        "import { printKept } from './print.mjs'; import { readFileSync } from 'node:fs';"
        "console.log(JSON.stringify(JSON.parse(readFileSync(0, 'utf8')).map((cut) => printKept(...cut))));"
    )
    node = Path(playwright.__file__).parent / "driver" / "node"
    plans = json.dumps([(plan_as_json(tokens, articles=True), kept) for tokens, kept in cuts])
    printed = subprocess.run([node, tmp_path / "run.mjs"], input=plans.encode(), capture_output=True, check=True).stdout
    assert json.loads(printed) == [print_kept(tokens, kept, articles=True) for tokens, kept in cuts]
