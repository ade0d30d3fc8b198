"""Files in which a column or a file could be taken for something that it is not."""

import json

import pytest

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, read_outputs, read_records, split_running, zip_chunks
from compressor.parsing import split_sentences

SOURCES = ["The old mill on the river will reopen as a museum in June.", "Two of the schools were closed by snow."]
GOLD = ["The old mill will reopen as a museum.", "Two schools were closed by snow."]
OTHER = ["The mill will reopen in June.", "Two schools were closed."]
REWRITES = ["In June the mill reopens.", "Snow closed two schools."]
PARAPHRASES = ["Museum opens.", "Bad weather."]
IDS = ["s0", "s1"]


def table(header, *columns):
    return "\n".join([header, *map(";".join, zip(*columns, strict=True))]).encode()


def zipped(**files):
    return b"".join(zip_chunks((name.replace("_", "."), ["\n".join(lines).encode()]) for name, lines in files.items()))


def outputs(data, name="out.csv", ids=IDS):
    return [row and row.text for row in read_outputs(data, ids, name=name).rows]


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("id;text;compression;GPT-4", [SOURCES, GOLD, OTHER]),
        ("id;text;output;mine", [SOURCES, GOLD, REWRITES]),
        ("id;compression;GPT-4", [GOLD, OTHER]),
        ("id;text;GPT-4;Llama", [SOURCES, GOLD, OTHER]),
        ("id;text;gold", [SOURCES, GOLD]),
        ("id;text;compression;GPT-4", [SOURCES, GOLD, PARAPHRASES]),
        ("id;text;compression;GPT-4", [SOURCES, GOLD, ["博物館が開く。", "雪で休校した。"]]),
        ("id;text;compression;GPT-4", [SOURCES, GOLD, ["", "Bad weather."]]),
        ("id;text;title", [SOURCES, PARAPHRASES]),
        ("id;text;compression;summary", [SOURCES, GOLD, OTHER]),
        ("id;text;compression;Shortened", [SOURCES, GOLD, OTHER]),
        ("id;text;compression;compression 2", [SOURCES, GOLD, OTHER]),
    ],
)
def test_where_two_columns_could_hold_the_outputs_the_reader_asks(header, columns):
    with pytest.raises(TerselyError, match=f"Which column.*Name one: {', '.join(header.split(';')[-2:])}"):
        outputs(table(header, IDS, *columns))


@pytest.mark.parametrize(
    "header",
    ["id;text;gold;GPT-4", "id;text;compression;output", "id;text;prompt;output", "id;text;target;compression"],
)
def test_where_only_one_could_it_is_taken(header):
    assert outputs(table(header, IDS, SOURCES, GOLD, OTHER)) == OTHER


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("model", ["Large model"] * 2),
        ("annotator", ["Ann Lee", "Bo Chan"]),
        ("meaning_faults", ["drops “old”", "drops “by snow”"]),
        ("summary", ["", ""]),
        ("spans", ["0 1 2", "3 4"]),
        ("url", ["https://example.org/a-b", "https://example.org/c-d"]),
        ("usage", ['{"in": "a b"}', '{"in": "c d"}']),
    ],
)
def test_a_further_column_that_is_no_running_text_raises_no_question(name, cells):
    assert outputs(table(f"id;text;compression;{name}", IDS, SOURCES, OTHER, cells)) == OTHER


def test_a_batch_result_is_joined_by_custom_id_and_a_failed_request_is_missing():
    bodies = {
        "chat": {"choices": [{"message": {"content": "One."}, "finish_reason": "stop"}]},
        "responses": {"output": [{"type": "reasoning"}, {"content": [{"type": "output_text", "text": "Two."}]}]},
        "completions": {"choices": [{"text": " Three."}]},
        "cut": {"choices": [{"message": {"content": "Fo"}, "finish_reason": "length"}]},
        "refused": {"choices": [{"message": {"content": None, "refusal": "No."}}]},
        "failed": {"error": {"message": "Too long."}},
    }
    rows = [{"id": f"req_{key}", "custom_id": key, "response": {"body": body}} for key, body in bodies.items()]
    rows.append({"id": "req_7", "custom_id": "expired", "response": None, "error": {"code": "batch_expired"}})
    data = "\n".join(map(json.dumps, reversed(rows))).encode()
    assert outputs(data, "batch.jsonl", [*bodies, "expired"]) == ["One.", "Two.", "Three.", *[None] * 4]


@pytest.mark.parametrize(
    "files",
    [
        {"test_src": SOURCES, "test_ref": GOLD, "system_out": OTHER},
        {"test_src": SOURCES, "test_ref": GOLD, "system_out": PARAPHRASES[:1]},
        {"test_src": SOURCES, "test_ref": GOLD, "gpt4_txt": PARAPHRASES},
        {"test_src": SOURCES, "test_ref": GOLD, "gpt4_txt": ["", "Bad weather.", "", ""]},
        {"test_complex": SOURCES, "test_simple": GOLD, "gpt4_txt": PARAPHRASES},
        {"sources_txt": SOURCES, "references_txt": GOLD, "bart_txt": OTHER},
        {"news_txt": SOURCES, "bart_txt": OTHER},
    ],
)
def test_outputs_in_a_zip_are_named_as_left_out(files):
    reader = read_records(zipped(**files))
    assert [record.text for record in reader] == SOURCES
    assert [name.split()[0] for name in reader.guesses.left_out] == [list(files)[-1].replace("_", ".")]


@pytest.mark.parametrize(
    ("files", "left_out", "count"),
    [
        ({"a_txt": SOURCES, "b_txt": GOLD, "c_txt": PARAPHRASES}, ["b.txt"], 4),
        ({"a_txt": SOURCES[:1], "b_txt": GOLD[:1], "c_txt": SOURCES[1:]}, ["b.txt"], 2),
        ({"a_src": SOURCES, "a_ref": GOLD, "b_src": PARAPHRASES}, [], 4),
        ({"a_src": SOURCES * 2000, "a_ref": GOLD * 2000, "c_txt": PARAPHRASES * 2000}, ["c.txt"], 4000),
        ({"a_src": SOURCES * 2000, "a_ref": GOLD * 2000, "c_txt": PARAPHRASES * 2001}, [], 8002),
    ],
)
def test_a_lone_file_is_left_out_only_if_it_runs_parallel_to_a_pair(files, left_out, count):
    reader = read_records(zipped(**files))
    assert (len(list(reader)), [name.split()[0] for name in reader.guesses.left_out]) == (count, left_out)


def test_a_table_of_outputs_beside_a_table_of_gold_is_left_out():
    tables = {"gold.csv": table("text;compression", SOURCES, GOLD), "outputs.csv": table("text;output", SOURCES, OTHER)}
    reader = read_records(b"".join(zip_chunks((name, [data]) for name, data in tables.items())))
    assert [record.compressions for record in reader] == [[gold] for gold in GOLD]
    assert [name.split()[0] for name in reader.guesses.left_out] == ["outputs.csv"]


@pytest.mark.parametrize(
    "names",
    [
        ("source.txt", "ref_anna.txt", "ref_ben.txt"),
        ("source.txt", "refA.txt", "refB.txt"),
        ("src_dev.txt", "gold_dev.txt", "ref_dev.txt"),
    ],
)
def test_a_zip_pairs_references_with_their_source_and_names_them(names):
    files = zip(names, (SOURCES, GOLD, OTHER), strict=True)
    reader = read_records(b"".join(zip_chunks((name, ["\n".join(lines).encode()]) for name, lines in files)))
    assert [tuple(record.compressions) for record in reader] == list(zip(GOLD, OTHER, strict=True))
    assert f"gold in {names[1]}, {names[2]}" in reader.guesses.describe()


def test_a_zip_of_different_texts_loses_none():
    assert len(list(read_records(zipped(a_txt=SOURCES, out_txt=SOURCES[::-1], c_txt=["It rained in June."])))) == 5


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("sentence;annotator 2;annotator 1", ["annotator 2", "annotator 1"]),
        ("sentence;gold_j;gold_m", ["gold_j", "gold_m"]),
        ("sentence;gold 1;gold 2", ["", ""]),
    ],
)
def test_columns_headed_with_annotators_names_are_their_gold(header, names):
    first, _ = read_records(table(header, SOURCES, GOLD, OTHER), name="a.csv")
    assert [(gold.annotator, gold.text) for gold in first.gold] == list(zip(names, [GOLD[0], OTHER[0]], strict=True))


@pytest.mark.parametrize(
    "header",
    ["text;A1;B2", "text;GPT-4;Claude", "text;bart_output;t5", "text;predictedSummary;sys2 short", "Satz;hyp;Model 1"],
)
def test_columns_that_may_be_a_system_s_are_offered_and_become_gold_once_named(header):
    data, names = table(header, SOURCES, GOLD, OTHER), header.split(";")[1:]
    reader = read_records(data, name="a.csv")
    assert (next(iter(reader)).gold, reader.guesses.lookalikes) == ([], names)
    first, _ = read_records(data, ReadOptions(compression_columns=tuple(names)), name="a.csv")
    assert [(gold.annotator, gold.text) for gold in first.gold] == list(zip(names, [GOLD[0], OTHER[0]], strict=True))


@pytest.mark.filterwarnings("ignore:Taken for gold")
@pytest.mark.parametrize("name", ["gold_output", "reference_output", "compressed_output", "human output"])
def test_a_heading_that_opens_as_gold_is_gold_though_it_says_output(name):
    first, _ = read_records(table(f"sentence;{name}", SOURCES, GOLD), name="a.csv")
    assert first.compressions == GOLD[:1]


def test_a_column_named_output_is_taken_beside_other_text():
    assert outputs(table("id;output;explanation", IDS, OTHER, PARAPHRASES)) == OTHER


@pytest.mark.parametrize("header", ["Satz;Kürzung", "text;bart_summary"])
def test_gold_that_is_only_a_guess_comes_with_a_warning(header):
    with pytest.warns(UserWarning, match=f"Taken for gold, by a guess: {header.split(';')[1]}"):
        first, _ = read_records(table(header, SOURCES, GOLD), name="a.csv")
    assert first.compressions == GOLD[:1]


def test_numbered_columns_are_taken_in_the_order_of_their_numbers():
    first, _ = read_records(table("text;gold 10;gold 9", SOURCES, GOLD, OTHER), name="a.csv")
    assert first.compressions == [OTHER[0], GOLD[0]]


@pytest.mark.parametrize(
    ("data", "gold"),
    [
        (table("text;gold;x", SOURCES, GOLD, OTHER), GOLD[:1]),
        (table("text;x", SOURCES, REWRITES), []),
        (json.dumps({"text": SOURCES[0], "x": OTHER[0]}).encode(), []),
    ],
)
def test_a_column_that_might_be_gold_is_named_and_not_taken(data, gold):
    reader = read_records(data)
    assert (next(iter(reader)).compressions, reader.guesses.lookalikes) == (gold, ["x"])


@pytest.mark.parametrize("second", ["It shut in May. Ann left.", "Мост закрыт. Анна уехала.", "It shut.\xa0Ann left."])
def test_paragraphs_with_empty_lines_between_them_are_split(second):
    text = f"{SOURCES[0]}\r\n\r\n{second}\r\n\r\n{SOURCES[1]}"
    assert len(list(split_running(read_records(text.encode()), split_sentences))) == 4


@pytest.mark.parametrize(
    "text",
    ["It\t KEEP\nrained\tKEEP\n\x1b[1mtoday\x1b[0m\tDROP", "It,KEEP\nrained,KEEP\ntoday,DROP", "It rained today"],
)
def test_a_code_fence_and_a_terminal_s_colours_are_no_text(text):
    assert [record.text for record in read_records(f"```txt\n{text}\n```\n".encode())] == ["It rained today"]


def test_a_contraction_in_conllu_stays_as_it_was_written():
    rows = [("1", "Va", "_"), ("2-3", "au", "_"), ("2", "à", "_"), ("3", "le", "_"), ("4", "parc", "SpaceAfter=No")]
    rows.append(("5", ".", "_"))
    [record] = read_records("".join("\t".join([n, form, *"_" * 7, misc]) + "\n" for n, form, misc in rows).encode())
    assert (record.text, [token.text for token in record.tokens]) == ("Va au parc.", ["Va", "au", "parc", "."])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Stamps.com®, the leading provider, rose.", "utf-8"),
        ("→ ← ± § ¶", "utf-8"),
        ("Zoë paid £5 at the café.", "cp1252"),
        ("Привет, это проверка.", "cp1251"),
        ("今日は雨が降った。", "shift-jis"),
    ],
)
@pytest.mark.parametrize("lines_before", [0, 6000])
def test_the_encoding_is_found_wherever_it_first_shows(text, encoding, lines_before):
    *_, last = read_records(b"Plain line.\n" * lines_before + f"{text}\n".encode(encoding))
    assert last.text == text
