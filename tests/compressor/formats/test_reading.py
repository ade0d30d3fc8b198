import gzip
import io
import json
import lzma
import os
import random
import threading
import tracemalloc

import pytest
from openpyxl import Workbook

from compressor.errors import TerselyError
from compressor.formats import (
    Limits,
    ReadOptions,
    read_lines,
    read_outputs,
    read_records,
    read_table,
    split_running,
    zip_chunks,
)
from compressor.parsing import split_sentences
from compressor.results import Refusal

PAIRS = [
    ("The café, which opened in May, closed on Friday.", "The café closed."),
    ("Its owner said “never again” to reporters.", "Its owner said “never again”."),
]
(ONE, SHORT_ONE), (TWO, SHORT_TWO) = PAIRS
ROWS = [{"text": text, "compression": short} for text, short in PAIRS]
CSV = f'text,compression\n"{ONE}",{SHORT_ONE}\n{TWO},{SHORT_TWO}\n'


def read(data, name="", **options):
    return list(read_records(data.encode() if isinstance(data, str) else data, ReadOptions(**options), name=name))


def pairs(records):
    return [(record.error or record.text, *record.compressions) for record in records]


def zipped(files):
    return b"".join(zip_chunks((name, [text.encode()]) for name, text in files.items()))


def workbook(**sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAME = {
    "csv": CSV,
    "BOM and CRLF": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "UTF-16": CSV.encode("utf-16"),
    "UTF-16 without BOM": CSV.encode("utf-16-be"),
    "Windows-1252": CSV.encode("cp1252"),
    "gzip": gzip.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "semicolons under a title": f"My corpus;;\n\nOriginal;GOLD;\n{ONE};{SHORT_ONE};\n;;\n{TWO};{SHORT_TWO};\n",
    "a sep line": f"sep=|\nSource Sentence|Summary\n{ONE}|{SHORT_ONE}\n{TWO}|{SHORT_TWO}\n",
    "a repeated header": f"source\ttarget\n{ONE}\t{SHORT_ONE}\nsource\ttarget\n{TWO}\t{SHORT_TWO}\n",
    "no header": f"{ONE}\t{SHORT_ONE}\n{TWO}\t{SHORT_TWO}\n",
    "numbered sentences": f"sentence\toriginal\tgold\n1\t{ONE}\t{SHORT_ONE}\n2\t{TWO}\t{SHORT_TWO}\n",
    "sets": "\n".join(json.dumps({"set": pair}) for pair in PAIRS),
    "unknown names": f"Kurz\tSatz\n{SHORT_ONE}\t{ONE}\n{SHORT_TWO}\t{TWO}\n",
    "a list as pandas writes it": f"text\tcompressions\n{ONE}\t{[SHORT_ONE]}\n{TWO}\t{[SHORT_TWO]}\n",
    "Excel": workbook(Notes=[["Made in May"], ["by us"]], Data=[["My corpus"], [], ["Sentence", "Gold"], *PAIRS]),
    "a source that is a newspaper": f"source\tbody\tgold\nBBC\t{ONE}\t{SHORT_ONE}\nThe Sun\t{TWO}\t{SHORT_TWO}\n",
    "gold under its author's name": f"text\tgold_anna\tgold_rate\n{ONE}\t{SHORT_ONE}\t0.4\n{TWO}\t{SHORT_TWO}\t0.7\n",
    "R's missing values": f"text\tgold 1\tgold 2\n{ONE}\tNA\t{SHORT_ONE}\n{TWO}\t{SHORT_TWO}\tNA\n",
    "a row per gold": f"id\ttext\tgold\na\t{ONE}\t\na\t{ONE}\t{SHORT_ONE}\nb\t{TWO}\t{SHORT_TWO}\n",
    "two sheets": workbook(one=[["Text", "Gold"], PAIRS[0]], two=[["Title"], ["text", "gold", "note"], PAIRS[1]]),
    "JSON of parallel lists": json.dumps({"text": [ONE, TWO], "gold": [SHORT_ONE, SHORT_TWO]}),
    "JSON by splits": json.dumps({"train": ROWS[:1], "dev": [], "test": ROWS[1:]}),
    "JSON by documents": json.dumps({"documents": [{"id": "d", "sentences": ROWS}]}),
    "tagged pairs under a title": "My corpus\n"
    + "".join(f"<original>{text}</original>\n<compressed>{short}</compressed>\n" for text, short in PAIRS),
    "JSON Lines": "\n\n".join(map(json.dumps, ROWS)),
    "JSON Lines from an LLM": "```json\n" + "\n".join(map(json.dumps, ROWS)) + "\n```\n",
    "a JSON list": json.dumps(ROWS, indent=2),
    "a wrapped JSON list": json.dumps({"version": 1, "data": ROWS}),
    "JSON by columns": json.dumps({"text": {"0": ONE, "1": TWO}, "gold": {"0": SHORT_ONE, "1": SHORT_TWO}}),
    "Google's JSON": "\n\n".join(
        json.dumps({"graph": {"sentence": text, "node": [{"form": "ROOT"}]}, "compression": {"text": short}}, indent=1)
        for text, short in PAIRS
    ),
    "tagged pairs": "".join(
        f"<original id=a.{n}>{text}</original>\n<compressed id=a.{n}>\n{short}\n</compressed>\n"
        for n, (text, short) in enumerate(PAIRS)
    ),
    "a zip": zipped(
        {"c/10.json": json.dumps(ROWS[1]), "c/9.jsonl": json.dumps(ROWS[0]), "__MACOSX/._9": "x", "README.md": "Hi."}
    ),
    "parallel files in a zip": zipped({"train.src": f"{ONE}\n{TWO}\n", "train.tgt": f"{SHORT_ONE}\n{SHORT_TWO}"}),
}


@pytest.mark.parametrize("data", SAME.values(), ids=SAME)
def test_a_file_gives_the_same_records_however_it_was_saved(data):
    assert pairs(read(data)) == PAIRS


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "a.txt", "a.txt is empty"),
        (b" \n\n", "a.csv", "a.csv is empty"),
        (b"text,gold\n", "a.csv", "no sentences"),
        (random.Random(1).randbytes(4000), "a.txt", "binary file"),
        (b"%PDF-1.7 text", "a.pdf", "is a PDF"),
        (zipped({"word/document.xml": "<w/>"}), "a.docx", "office document"),
        (zipped({"a.txt": ONE})[:-30], "a.zip", "damaged"),
        (gzip.compress(CSV.encode())[:-12], "a.gz", "cut short"),
        ("Café.\n".encode() * 10_000 + b"Caf\xe9.", "a.txt", "not all utf-8.*name its encoding"),
        ("The café’s shut.\n".encode() * 30 + b"It\x92s a pity.", "a.txt", "not all utf-8"),
        (b"c," * 3000 + b"text\n", "a.csv", "3,001 columns"),
        (b"n,score\n1,2\n", "a.csv", "no column called text.*n, score"),
        (b'[\n{"text": "One."},\n{"text" "Two."}]', "a.json", "line 3: not valid JSON"),
        (b'[{"text": "One."}', "a.json", "cut short"),
        (zipped({"a.src": "One.\nTwo.\n", "a.tgt": "One.\n"}), "a.zip", "a.tgt ends before line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, name, message):
    with pytest.raises(TerselyError, match=message):
        read(data, name)


@pytest.mark.parametrize(
    ("data", "line", "message"),
    [
        ('{"text": "One."}\n{"text": \n{"text": "Two."}', 2, "not valid JSON"),
        ('{"text": "One."}\n{"text": null}\n{"text": "Two."}', 2, "no sentence"),
        ('id,text\n1,One.\n2,"Never closed\n3,Two.', 3, "not closed"),
        ("id,text\n1,One.\n2,Bare, comma.\n3,Two.", 3, "needs quotes"),
        ("One.\n" + "long " * 1_000_000 + "\nTwo.", 2, "longer than the limit"),
        ("<original id=1>One.</original>\n<original id=2>Open\n<original id=3>Two.</original>", 2, "never closed"),
    ],
    ids=range(6),
)
def test_a_bad_row_is_marked_and_the_rest_are_read(data, line, message):
    first, bad, last = read(data, "a.csv" if data.startswith("id") else "")
    assert (first.text, last.text, bad.line) == ("One.", "Two.", line)
    assert message in bad.error


def test_other_columns_are_kept_and_a_source_beside_text_is_one_of_them():
    [record] = read("Doc ID,ID,Source,Text,Split,Gold 1,Gold 2\nd,s,BBC,It rained all day.,dev,,It rained.\n")
    assert (record.id, record.document, record.split, record.metadata) == ("s", "d", "dev", {"Source": "BBC"})
    assert [gold.text for gold in record.gold] == ["", "It rained."]


def test_each_guess_can_be_corrected():
    data = "text:x\na:b:c\nключ:Дождь шёл.:Дождь.\n".encode("koi8-r")
    told = {"encoding": "koi8-r", "separator": ":", "header_line": 2, "text_column": "b", "id_column": "a"}
    [record] = read(data, **told, compression_columns=("c",))
    assert (record.id, record.text, record.compressions) == ("ключ", "Дождь шёл.", ["Дождь."])


@pytest.mark.parametrize(
    "first",
    ["Well, it rained all day.", "It cost 3,000 pounds.", '"We will win," he said.', "Is it over?", "Rain stops play"],
)
def test_a_lone_column_of_sentences_loses_no_word(first):
    lines = [first, "We left, wet to the skin.", "Some 2,500 people came to see it.", "A typo,and then the rest."]
    assert pairs(read("\n".join(lines), "a.csv")) == [(line,) for line in lines]


def test_a_bare_comma_in_a_table_with_no_header_cuts_no_sentence_short():
    records = read("1,It rained all day long.\n2,We all left early, wet to the skin.\n", "a.csv")
    assert ["needs quotes" in record.error for record in records] == [False, True]


def test_a_title_that_is_a_usual_column_name_is_not_the_header():
    assert pairs(read(f"Sentences;;\n\nNr;Satz;Kurz\n1;{ONE};{SHORT_ONE}\n2;{TWO};{SHORT_TWO}\n", "a.csv")) == PAIRS


def test_pairs_with_no_header_may_have_gaps():
    assert pairs(read(f"{ONE}\t{SHORT_ONE}\nIt is short.\t\n{TWO}\t{SHORT_TWO}\n")) == [
        PAIRS[0],
        ("It is short.",),
        PAIRS[1],
    ]


def test_a_list_under_text_is_a_sentences_tokens_or_a_documents_sentences():
    records = read(json.dumps({"id": "s", "text": ["It", "fell"]}) + "\n" + json.dumps({"id": "d", "text": [ONE, TWO]}))
    assert [(record.document, record.text) for record in records] == [("", "It fell"), ("d", ONE), ("d", TWO)]


def test_no_sheet_of_a_workbook_is_lost_unsaid():
    data = workbook(train=[["text"], [ONE]], Notes=[["Made in May."]], test=[["text"], [TWO]])
    reader = read_records(data, name="a.xlsx")
    assert [record.place for record in reader] == ["a.xlsx/train, line 2", "a.xlsx/test, line 2"]
    assert reader.guesses.left_out == ["sheet 'Notes'"]
    assert pairs(read(data, sheet="test")) == [(TWO,)]
    with pytest.raises(TerselyError, match=r"several sheets.*train, test"):
        read_table(data, expected=["text"])


def test_outputs_join_ids_that_repeat_only_row_for_row():
    assert [row.text for row in read_outputs(b"id,output\n1,One.\n1,Two.\n", ["1", "1"]).rows] == ["One.", "Two."]
    with pytest.raises(TerselyError, match="Several sentences have the id '1'"):
        read_outputs(b"id,output\n1,One.\n", ["1", "1"])


@pytest.mark.parametrize(
    "data",
    [
        'output\nIt fell.\n""\nWe left.\n',
        "id,output\na,It fell.\nb,NA\nc,We left.\n",
        "sentence,system A\nc,We left.\na,It fell.\n",
        '{"custom_id": "c", "response": {"text": "We left."}}\n{"custom_id": "a", "response": {"text": "It fell."}}',
        '{"id": "c", "output": ["We", "left."]}\n{"id": "a", "output": ["It fell.", "It sank."]}',
    ],
    ids=range(5),
)
def test_outputs_meet_their_sentences_however_they_were_saved(data):
    rows = read_outputs(data.encode(), ["a", "b", "c"], name="out.csv").rows
    assert [row and row.text for row in rows] == ["It fell.", None, "We left."]


def test_a_folder_for_each_annotator_gives_each_sentence_their_gold():
    def tagged(*rows):
        return "".join(f"<original id={n}>{PAIRS[n][0]}</original><compressed id={n}>{t}</compressed>" for n, t in rows)

    files = {"annotator1/a": tagged((0, "The café")), "annotator2/a": tagged((1, "Its owner"), (0, "café closed"))}
    records = read(zipped(files | {"annotator3/a": tagged((1, "owner"))}))
    assert [(record.text, {gold.annotator: gold.text for gold in record.gold}) for record in records] == [
        (ONE, {"annotator1": "The café", "annotator2": "café closed"}),
        (TWO, {"annotator2": "Its owner", "annotator3": "owner"}),
    ]


def test_a_sentence_that_compress_refused_has_no_output():
    assert read_outputs(f"One.\n{Refusal('It is too long.')}\n".encode(), ["a", "b"]).missing == ["b"]


def test_quotes_in_an_unquoted_tsv_belong_to_the_sentence():
    data = 'text\tgold\n"It is over, he said.\tIt is over\n"Yes," she said.\t"Yes"\n'
    assert pairs(read(data)) == [('"It is over, he said.', "It is over"), ('"Yes," she said.', '"Yes"')]


def test_a_windows_character_far_into_an_ascii_file_is_read():
    assert read(b"Plain line.\n" * 10_000 + "It’s a café.".encode("cp1252"))[-1].text == "It’s a café."


def test_tagged_pairs_keep_bare_ampersands_and_tell_their_document():
    [record] = read("<original id=AB.3.0>AT&T &amp; R&D < 5 .</original><compressed id=AB.3.0>AT&T .</compressed>")
    assert (record.text, record.document) == ("AT&T & R&D < 5 .", "AB.3")


def test_conllu_keeps_its_tokens():
    rows = [("1", "We", "_"), ("2-3", "can't", "SpaceAfter=No"), ("2", "ca", "_"), ("3", "n't", "_")]
    rows += [("3.1", "go", "_"), ("4", ".", "_")]
    body = "".join("\t".join([number, form, *"_" * 7, misc]) + "\n" for number, form, misc in rows)
    [record] = read(f"# newdoc id = d\n# sent_id = s\n{body}")
    assert (record.id, record.document, record.text) == ("s", "d", "We can't.")
    assert [token.text for token in record.tokens] == ["We", "ca", "n't", "."]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Mr. Day left, sadly\nno stop here\n\n[noise] it ends",
            ["Mr. Day left, sadly", "no stop here", "[noise] it ends"],
        ),
        (
            "She went from Leeds to the\nLake District with\nMr Day.\n",
            ["She went from Leeds to the Lake District with Mr Day."],
        ),
        ('["sic"] he wrote.\n', ['["sic"] he wrote.']),
        ("A headline\nIt rained. We stayed in.\n", ["A headline", "It rained.", "We stayed in."]),
        (
            "By our reporter\n\nThe river rose over the\nold bridge. It fell on the\nnext day.\n",
            ["By our reporter", "The river rose over the old bridge.", "It fell on the next day."],
        ),
    ],
)
def test_plain_text_is_told_apart_and_a_paragraph_break_ends_a_sentence(text, sentences):
    records = list(split_running(read(text, "news.txt"), split_sentences))
    assert [(record.id, record.document, record.text) for record in records] == [
        (str(number), "news", sentence) for number, sentence in enumerate(sentences, 1)
    ]


def test_parallel_files_may_have_several_annotators_and_gaps():
    records = read_records(b"a b c\nd e f\n", targets=[b"a\n\n", b"a b\nd\n\n"])
    assert [[gold.text for gold in record.gold] for record in records] == [["a", "a b"], ["", "d"]]


@pytest.mark.parametrize(
    ("data", "limits", "message"),
    [
        (b"One.\n" * 4, Limits(rows=3), "limit of 3 rows"),
        (b"One.\n" * 300, Limits(file_bytes=1000), "larger than the limit"),
        (zipped({"a.txt": "One.\n" * 9000}), Limits(unpacked_bytes=9000), "unpacks to more"),
        (gzip.compress(b"One.\n" * 9000), Limits(unpacked_bytes=9000), "unpacks to more"),
        (zipped({"a.txt": "One.", "b.txt": "Two."}), Limits(files=1), "limit of 1 files"),
    ],
    ids=range(5),
)
def test_limits_are_enforced(data, limits, message):
    with pytest.raises(TerselyError, match=message):
        list(read_records(data, limits=limits))


@pytest.mark.parametrize("lines", [10, 9000])
@pytest.mark.parametrize(
    "pack",
    [
        lambda long, short, lone: zipped({"a.src": long, "a.tgt": short, "notes.txt": lone}),
        lambda long, short, lone: zipped({"a.txt": long + short, "b.txt": lone}),
        lambda *texts: b"".join(zip_chunks((f"{at}.gz", [gzip.compress(t.encode())]) for at, t in enumerate(texts))),
        lambda *texts: gzip.compress("".join(texts).encode()),
    ],
    ids=["pair and lone file", "lone files", "gzip in zip", "gzip"],
)
def test_each_unpacked_byte_counts_once(pack, lines):
    texts = ["It rained hard today.\n" * lines, "Sun shone on us all day.\n" * lines, "Nobody came.\n" * (lines + 1)]
    data, size = pack(*texts), sum(map(len, texts))
    assert list(read_records(data, limits=Limits(unpacked_bytes=size)))[-1].text == "Nobody came."
    with pytest.raises(TerselyError, match="unpacks to more"):
        list(read_records(data, limits=Limits(unpacked_bytes=size - 1)))


@pytest.mark.parametrize("lines", [["One.\n", "Two.\n"], ['{"text": "One."}\n', '{"text": "Two."}\n']])
def test_a_pipe_is_answered_line_by_line(lines):
    out, into = os.pipe()
    with os.fdopen(out, "rb") as source, os.fdopen(into, "w", buffering=1) as sink:
        watchdog = threading.Timer(20, sink.close)
        watchdog.start()
        records, texts = iter(read_records(source)), []
        for line in lines:
            sink.write(line)
            texts.append(next(records).text)
        watchdog.cancel()
        assert (texts, sink.closed) == (["One.", "Two."], False)


def test_a_long_json_list_is_read_in_bounded_memory():
    data = json.dumps([{"text": "word" * 2500}] * 1500).encode()
    tracemalloc.start()
    count = sum(1 for _ in read_records(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < len(data) / 2) == (1500, True)


def test_a_huge_line_comes_in_pieces_that_cut_no_word():
    pieces = list(read_lines(lzma.compress(b"seventy " * 300_000 + b"\nend")))
    assert len(pieces) == 4
    assert " ".join(pieces).split() == ["seventy"] * 300_000 + ["end"]


@pytest.mark.parametrize("data", SAME.values(), ids=SAME)
def test_a_damaged_file_never_crashes_the_reader(data):
    data, chance = data.encode() if isinstance(data, str) else data, random.Random(7)
    outcomes = set()
    for _ in range(25):
        at = chance.randrange(len(data))
        damaged = (
            data[:at] + chance.choice([b'"', b"\n", b"\t", b"{", b"\xff", b"", b"<"]) + data[at + chance.randrange(9) :]
        )
        try:
            outcomes |= {bool(record.text or record.error) for record in read(damaged)}
        except TerselyError as error:
            outcomes.add("\n" not in str(error))
    assert outcomes == {True}
