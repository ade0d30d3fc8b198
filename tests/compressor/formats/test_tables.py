import io
from datetime import UTC, datetime

import pandas as pd
import pytest
from openpyxl import load_workbook

from compressor.errors import TerselyError
from compressor.formats import TABLE_FORMATS, read_outputs, read_table, table_chunks, write_chunks

AWKWARD = ["=1+1", "+44", "-LRB- a", "@home", "'=quoted", "'tis", "a;=1", '"é", 😀', "two\nlines", "#N/A", "007"]
IDS = ["s1", "s2", "s3"]


def written(format, columns, rows):
    return b"".join(table_chunks(format, columns, rows))


@pytest.mark.parametrize("format", TABLE_FORMATS)
def test_awkward_text_comes_back_unchanged(format):
    table = read_table(written(format, ["n", "text"], enumerate(AWKWARD)))
    assert [row.cells["text"] for row in table] == AWKWARD


def test_no_cell_becomes_a_formula():
    rows = [[text] for text in AWKWARD]
    sheet = load_workbook(io.BytesIO(written("xlsx", ["=title"], rows))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    data = written("csv", ["=title"], rows)
    frame = pd.read_csv(io.BytesIO(data), header=None, dtype=str, keep_default_na=False)
    assert [text for text in frame[0] if text[0] in "=+-@"] == []
    assert data.startswith(b"\xef\xbb\xbf")
    assert b'"a;=1"' in data


@pytest.mark.parametrize(
    ("format", "load"),
    [("csv", pd.read_csv), ("xlsx", pd.read_excel), ("jsonl", lambda file: pd.read_json(file, lines=True))],
)
def test_pandas_reads_numbers_as_numbers(format, load):
    row = {
        "rater": "é",
        "score": -2,
        "rate": 0.5,
        "ok": True,
        "gap": float("nan"),
        "when": datetime(2026, 1, 2, tzinfo=UTC),
    }
    frame = load(io.BytesIO(written(format, list(row), [row])))
    assert list(frame.columns) == list(row)
    assert frame.iloc[0].tolist()[:4] == ["é", -2, 0.5, True]
    assert frame["gap"].isna().all()


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(TerselyError, match="32,767"):
        write_chunks(table_chunks("xlsx", ["text"], [["x" * 40_000]]), path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.xlsx", "old")]


@pytest.mark.parametrize(
    "text",
    [
        "who,what,mark\nr1,score,4\nr2,b,5\n",
        "Pilot study\nRun in May\n\nwho;what;mark;\nr1;score;4;\nr2;b;5;\n",
        'Pilot,,\n"who", "what", "mark"\n"r1" , "score", 4\nr2,b,5\n',
    ],
)
def test_the_header_is_found_without_known_names(text):
    table = read_table(text.encode(), expected=["rater", "score"])
    assert [row.cells for row in table] == [
        {"who": "r1", "what": "score", "mark": "4"},
        {"who": "r2", "what": "b", "mark": "5"},
    ]


@pytest.mark.parametrize(
    ("text", "join"),
    [
        ("One, two.\n\nThree.\n\n", "line"),
        ('text,Prediction,ID\nlong,Three.,s3\nlong,"One, two.",s1\n', "id"),
        ("s3\tThree.\ns1\tOne, two.\n", "id"),
        ('{"s1": "One, two.", "s3": "Three."}', "id"),
        ('["One, two.", "", "Three."]', "line"),
        ('["One, two.", null, "Three."]', "line"),
        (
            '{"id": "s1", "output": "One, two."}\n{"id": "s2", "error": "no"}\n{"id": "s3", "output": "Three."}',
            "id",
        ),
    ],
)
def test_outputs_join_by_id_or_line_and_the_missing_are_listed(text, join):
    outputs = read_outputs(text.encode(), IDS)
    assert [output and output.text for output in outputs.rows] == ["One, two.", None, "Three."]
    assert (outputs.join, outputs.missing, outputs.unknown) == (join, ["s2"], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("One.\nTwo.\n", "2 lines for 3 sentences"),
        ("Here they are:\nOne.\nTwo.\nThree.\n", "4 lines for 3 sentences"),
        ("id,output\ns1,One.\ns1,Two.\n", "line 3: the id 's1' is on line 2 too"),
        ("id,output\nx,One.\n", "No id in .* 'x'"),
    ],
)
def test_outputs_that_could_be_mismatched_are_refused(text, message):
    with pytest.raises(TerselyError, match=message):
        read_outputs(text.encode(), IDS)
