import json

import pytest
from django.core.management.base import CommandError

MILL = "The old mill on the river will reopen as a museum in June."
SCHOOLS = "Two of the three schools in the valley were closed by snow."


def test_each_row_has_its_own_characters(compress):
    rows = "".join(json.dumps({"text": text, "max_chars": most}) + "\n" for text, most in [(MILL, 30), (SCHOOLS, 40)])
    first, second = compress(rows, "--budget-column", "max_chars", name="rows.jsonl").out.splitlines()
    assert 15 < len(first) <= 30
    assert 30 < len(second) <= 40


def test_an_empty_cell_takes_the_command_s_length_and_a_bad_one_is_refused(compress):
    table = "text;Max Words\n" + "".join(f"{MILL};{cell}\n" for cell in ("", "4.0", "few", "0", "inf"))
    lines = compress(table, "--budget-column", "Max Words", "--words", 11, name="rows.csv").out.splitlines()
    assert [len(line.split()) for line in lines[:2]] == [11, 4]
    assert "“few”, which is no number" in lines[2]
    assert all("at least 1" in line for line in lines[3:])


def test_a_decimal_comma_is_taken_unless_it_could_mark_thousands(compress):
    table = "text;words\n" + "".join(f"{MILL};{cell}\n" for cell in ("4,0", "4,00", "4,000"))
    *taken, refused = compress(table, "--budget-column", "words", name="rows.csv").out.splitlines()
    assert ([len(line.split()) for line in taken], "“4,000”, which is no number" in refused) == ([4, 4], True)


def test_a_rate_may_be_written_as_people_write_it(compress):
    table = "text;rate\n" + "".join(f"{MILL};{cell}\n" for cell in ("0.5", "0,5", "50%"))
    rows = compress(table, "--budget-column", "rate", "--format", "jsonl", name="rows.csv").out.splitlines()
    plain = compress(MILL, "--rate", 0.5, "--format", "jsonl").out
    assert [json.loads(row)["kept"] for row in rows] == [json.loads(plain)["kept"]] * 3


@pytest.mark.parametrize(("column", "cause"), [("max_words", "has no column named"), ("limit", "Name it one of")])
def test_a_column_that_is_absent_or_of_no_kind_is_refused(compress, column, cause):
    with pytest.raises(CommandError, match=cause):
        compress(f"text,limit\n{MILL},30\n", "--budget-column", column, name="rows.csv")
