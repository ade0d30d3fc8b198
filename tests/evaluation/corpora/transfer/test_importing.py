import json
import re

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.urls import reverse

from benchmarks.corpora import CORPORA
from compressor.errors import TerselyError
from compressor.formats import Record, read_outputs, read_records, read_table, zip_chunks
from compressor.formats.records import clean
from evaluation.corpora.models import Corpus, Gold, ImportNote, Output, Run, Sentence
from evaluation.corpora.transfer.corpus_import import import_records, start_import
from evaluation.corpora.transfer.preparing import ImportSettings, split_in_name
from evaluation.corpora.transfer.uploads import store_upload
from evaluation.projects.jobs import cancel_job, run_job
from tests.factories import make_corpus, make_project

CSV = (
    "id;document;text;gold;desk\n"
    "a;d1;Heavy rain flooded the square.;rain flooded the square;news\n"
    "b;d1;The mayor praised the crews.;The mayor thanked the crews.;news\n"
    "c;;Trains run again.;;\n"
)
CHOICES = {"name": "news", "split": "file", "non_deletions": "keep", "action": "import"}
MANY = "".join(f"This is sentence {number}.\n" for number in range(2600))


@pytest.fixture
def upload(researcher_client, project):
    def upload(text, name="news.csv", page=None, encoding="utf-8", **fields):
        page = page or reverse("corpora:import", args=[project.slug])
        return researcher_client.post(page, {"file": SimpleUploadedFile(name, text.encode(encoding)), **fields}).url

    return upload


def start(project, text, name="news", **settings):
    return start_import(store_upload(project, [ContentFile(text.encode(), "a.txt")]), ImportSettings(name, **settings))


def table(response):
    return [row.cells for row in read_table(response.getvalue())]


def test_an_upload_is_previewed_and_then_imported(researcher_client, upload, run_jobs):
    preview = upload(CSV)
    assert "<del>Heavy</del> rain" in researcher_client.get(preview).text
    assert not Corpus.objects.exists()
    job = researcher_client.post(preview, CHOICES).url
    assert researcher_client.post(preview, CHOICES).url == job
    assert not Corpus.objects.visible().exists()
    run_jobs()
    corpus = Corpus.objects.visible().get()
    assert [(row.key, row.document.name, row.length, row.metadata) for row in corpus.sentences.in_use()] == [
        ("a", "d1", 6, {"desk": "news"}),
        ("b", "d1", 6, {"desk": "news"}),
        ("c", "c", 4, {}),
    ]
    assert list(Gold.objects.order_by("pk").values_list("source__name", "kept", "text", "length")) == [
        ("gold", [1, 2, 3, 4], "rain flooded the square", 4),
        ("gold", None, "The mayor thanked the crews.", 6),
    ]


def test_rows_that_are_no_deletion_are_listed_before_and_after_and_can_be_skipped(researcher_client, upload, run_jobs):
    preview, choices = upload(CSV), CHOICES | {"non_deletions": "skip"}
    before = table(researcher_client.post(preview, choices | {"action": "list"}))
    job = researcher_client.post(preview, choices).url
    run_jobs()
    after = table(researcher_client.get(researcher_client.get(job).url, {"format": "csv"}))
    assert before == after
    assert [(row["file"], row["line"], row["word"]) for row in after] == [("news.csv", "3", "thanked")]
    assert list(Sentence.objects.in_use().values_list("key", flat=True)) == ["a", "c"]


def test_corrections_in_the_preview_are_followed(researcher_client, upload, run_jobs):
    corrections = {"text_column": "gold", "compression_columns": "-", "id_column": "-", "split": "dev"}
    preview = upload(CSV)
    assert "cannot be read" in researcher_client.post(preview, CHOICES | corrections).text
    researcher_client.post(preview, CHOICES | corrections | {"skip_bad_rows": "on", "tokens": "spaced"})
    run_jobs()
    assert list(Sentence.objects.in_use().values_list("key", "length", "document__split")) == [
        ("1", 4, "dev"),
        ("2", 5, "dev"),
    ]


def test_two_parallel_files_import(researcher_client, upload, run_jobs):
    preview = upload("It rained all day .\n", "x.dev.txt", targets=SimpleUploadedFile("y.txt", b"It rained .\n"))
    researcher_client.post(preview, CHOICES)
    run_jobs()
    assert list(Gold.objects.values_list("kept", "sentence__document__split", "source__corpus__pretokenized")) == [
        ([0, 1, 4], "dev", True)
    ]


def test_the_same_file_makes_no_duplicate_unasked(researcher_client, upload, run_jobs):
    for name in ("first", "at the same time"):
        researcher_client.post(upload(CSV), CHOICES | {"name": name})
    run_jobs()
    again = upload(CSV, "renamed.csv")
    assert "already imported" in researcher_client.post(again, CHOICES).text
    assert list(Corpus.objects.values_list("name", flat=True)) == ["first"]
    researcher_client.post(again, CHOICES | {"allow_duplicate": "on"})
    run_jobs()
    assert Corpus.objects.visible().count() == 2


def test_a_bad_row_at_the_end_leaves_nothing(project):
    with pytest.raises(TerselyError, match=r"a.txt, line 2601: The sentence has 500 tokens"):
        run_job(start(project, MANY + "word " * 500))
    assert not Corpus.objects.exists()
    assert not Sentence.objects.exists()


def test_a_repeated_id_gets_a_new_one_and_a_note(project):
    run_job(start(project, "id,text\n1,One.\n1~2,Two.\n1,Three.\n1,Four.\n"))
    keys = list(Sentence.objects.in_use().values_list("key", flat=True))
    assert keys == ["1", "1~2", "1~3", "1~4"]
    assert list(ImportNote.objects.order_by("pk").values_list("kind", "line")) == [("renamed", 4), ("renamed", 5)]
    assert read_outputs(b"id,output\n1,A.\n1,B.\n", keys[:2]).missing == []


def test_a_long_id_comes_back_whole(project):
    run_job(start(project, json.dumps({"id": (key := "https://news.example/" + "é/" * 250), "text": "One."})))
    assert Sentence.objects.get().key == key


@pytest.mark.parametrize(
    ("marks", "language"), [(["Spanish", "es"], "es"), (["pt-BR", ""], "pt-BR"), (["en", "de"], "xx"), (["", ""], "en")]
)
def test_the_rows_marks_give_the_language(project, marks, language):
    run_job(start(project, "text,lang\n" + "".join(f"Uno.,{mark}\n" for mark in marks)))
    assert Corpus.objects.get().language == language


def test_the_preview_tells_of_what_may_not_be_as_meant(researcher_client, upload):
    row = "1;La ministra no viajó ayer a Italia con su equipo {}.;La ministra no viajó.;La ministra viajó ayer.\n"
    page = researcher_client.get(upload("id;text;gold;GPT-4\n" + row.format("A") + row.format("B"))).text
    assert all(part in page for part in ("does not look like English", "seem to stand in: GPT-4", "repeats an id"))


def test_the_preview_says_what_split_a_name_told_until_one_is_chosen(researcher_client, upload):
    preview = upload(CSV, "train_robbery.csv")
    assert "guessed from the name: train for train_robbery.csv." in researcher_client.get(preview).text
    assert "from the name" not in researcher_client.post(preview, CHOICES | {"action": "preview", "split": ""}).text


def test_the_preview_warns_of_a_code_page_until_it_is_named(researcher_client, upload):
    preview = upload("José left the café.\n", "a.txt", encoding="cp1252")
    assert "was taken for windows-1252" in researcher_client.get(preview).text
    named = researcher_client.post(preview, CHOICES | {"action": "preview", "encoding": "windows-1252"}).text
    assert ("José" in named, "was taken for" in named) == (True, False)


def test_the_preview_warns_once_of_code_pages_anywhere_in_a_zip(researcher_client, upload):
    members = [
        (f"{name}.txt", ["José left.\n".encode(code)])
        for name, code in zip("abc", ["utf-8", *["cp1252"] * 2], strict=True)
    ]
    page = researcher_client.get(
        upload(b"".join(zip_chunks(members)).decode("latin-1"), "all.zip", encoding="latin-1")
    ).text
    assert (page.count("was taken for"), "b.txt was taken for windows-1252" in page) == (1, True)


def test_a_guessed_code_page_does_not_hide_guessed_gold(researcher_client, upload):
    text = "Satz;Kürzung\nDie alte Mühle öffnet im Juni wieder.;Die Mühle öffnet wieder.\n"
    page = researcher_client.get(upload(text, encoding="cp1252")).text
    assert (page.count("was taken for windows-1252"), page.count("Taken for gold, by a guess")) == (1, 1)


def test_the_chosen_language_joins_a_subtitles_lines(researcher_client, upload):
    preview = upload("1\n00:00:01,000 --> 00:00:05,000\n市长昨天\n宣布开馆。\n", "a.srt")
    page = researcher_client.post(preview, CHOICES | {"action": "preview", "language": "zh"})
    assert [row.record.text for row, _ in page.context["preview"].shown] == ["市长昨天宣布开馆。"]


def test_only_the_command_line_names_a_flag(project, run_jobs, tmp_path):
    job = start(project, text := "id,text\n1,One.\n2,\n")
    run_jobs()
    job.refresh_from_db()
    assert job.error.endswith("or skip such rows.")
    (file := tmp_path / "a.csv").write_text(text)
    with pytest.raises(CommandError, match=r"skip such rows \(--skip-bad-rows\)"):
        call_command("import", str(file), "--name", "a", "--project", project.slug)


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("test.xlsx/train", "train"),
        ("dev/1.txt", "dev"),
        ("train_and_test.csv", ""),
        ("news.test", ""),
        ("", ""),
        ("pilot test.csv", ""),
        ("train crash/a.txt", ""),
        ("Test set (2).csv", "test"),
        ("news_dev.csv", "dev"),
        *((name, "") for name in ("pilot-test.csv", "usability_test.csv", "A-B_test.csv")),
        ("train_test_split.csv", ""),
        *((name, "test") for name in ("written.test.jsonl", "google_test.csv", "test.src", "test_source.txt")),
        *((name, "test") for name in ("pilot.test.csv", "lab_test.csv", "test_google.csv")),
        *((name, "train") for name in ("train.csv", "train_set.csv", "train_en.csv", "train-00000-of-00001.jsonl")),
        ("news-dev.txt", "dev"),
        *((name, "") for name in ("train_delays.csv", "2024-Train-Crashes/a.txt", "test_drive.csv", "steam_train.txt")),
        *((name, "train") for name in ("google.train.jsonl", "corpus_train.tsv", "train/a.txt", "train-00001.jsonl")),
        *((name, "train") for name in ("en_ewt-ud-train.conllu", "train.src", "train_google.csv", "delays_train.csv")),
        ("train_delays.dev.csv", "dev"),
        ("test_bank.csv", "test"),
    ],
)
def test_the_nearest_name_tells_the_split(name, split):
    assert split_in_name(name) == split


@pytest.mark.parametrize(
    ("name", "cell", "flags", "said"),
    [
        ("train_robbery.csv", "", [], "; split by name: train for train_robbery.csv."),
        ("train_delays.csv", "", [], "; split by name: none for train_delays.csv."),
        ("train.csv", "dev", [], "; split dev, as the file says."),
        ("train.csv", "", ["--split", "none"], "'text'."),
        ("news.csv", "", [], "'text'."),
    ],
)
def test_the_command_says_what_split_a_name_told(project, tmp_path, capsys, name, cell, flags, said):
    (file := tmp_path / name).write_text(f"text,split\nIt rained today.,{cell}\n")
    call_command("import", str(file), "--name", "a", "--project", project.slug, *flags)
    told = capsys.readouterr().err
    assert said in told
    assert ("--split" in told) == ("by name" in said)


def test_neighbouring_rows_of_one_sentence_give_it_several_compressions(project):
    run_job(start(project, "id,text,gold\n1,It rained today.,It rained.\n1,It rained today.,Rained today.\n"))
    assert list(Sentence.objects.get().golds.order_by("pk").values_list("source__name", "kept")) == [
        ("annotator 1", [0, 1, 3]),
        ("annotator 2", [1, 2, 3]),
    ]


def half_way(action):
    batches = []

    def watch(execute, sql, *arguments):
        if sql.startswith('INSERT INTO "corpora_sentence"'):
            batches.append(sql)
            if len(batches) == 9:
                action()
        return execute(sql, *arguments)

    return connection.execute_wrapper(watch)


def test_a_cancelled_import_leaves_nothing(project, run_jobs):
    job = start(project, MANY)
    with half_way(lambda: cancel_job(job)):
        run_jobs()
    job.refresh_from_db()
    assert (job.status, Corpus.objects.count(), Sentence.objects.count()) == ("cancelled", 0, 0)


def test_an_import_that_was_cut_off_starts_afresh(project):
    def lose_the_database():
        raise OperationalError

    job = start(project, MANY)
    with half_way(lose_the_database), pytest.raises(OperationalError):
        run_job(job)
    assert 0 < Sentence.objects.count() < 2600
    run_job(job)
    assert [
        document.sentences.count() for document in Corpus.objects.visible().get().documents.order_by("position")
    ] == [2000, 600]


def test_the_stored_file_goes_once_it_is_imported(project, django_capture_on_commit_callbacks):
    job = start(project, "One.")
    [(_, stored)] = project.uploads.get().files
    assert default_storage.exists(stored)
    with django_capture_on_commit_callbacks(execute=True):
        run_job(job)
    assert not default_storage.exists(stored)


def test_another_projects_upload_is_out_of_reach(researcher_client, project):
    other = store_upload(make_project(), [ContentFile(b"A secret sentence.", "a.txt")])
    for page in ("corpora:preview", "corpora:discard_upload"):
        assert researcher_client.post(reverse(page, args=[project.slug, other.pk]), CHOICES).status_code == 404


def test_markup_in_a_file_stays_text(researcher_client, upload):
    text = json.dumps({"text": "<img src=x> won", "gold": ["<img src=x>", "<img lost"], "<img k>": 1})
    page = researcher_client.get(upload(text, "<img n>.jsonl")).text
    assert "&lt;img" in page
    assert not re.search("<img (src=x|lost|k|n)", page)


def test_running_text_in_another_language_gets_its_own_tokens(project):
    corpus = import_records(
        project, "de", [Record("Es regnet heute. Wir geh'n 😀!", running=True, numbered=True)], language="de"
    )
    assert [[token.text for token in row.tokens] for row in corpus.sentences.in_use()] == [
        ["Es", "regnet", "heute", "."],
        ["Wir", "geh'n", "😀", "!"],
    ]


def test_outside_outputs_become_a_run_with_their_settings(researcher_client, project, upload, run_jobs):
    corpus = make_corpus(project, ["The old cat sat .", "It rained all day .", "We left ."])
    page = reverse("corpora:import_outputs", args=[project.slug, corpus.pk])
    preview = upload("id,output\nd0.1,Rain fell.\nd0.0,the cat sat.\nx,Stray.\n", "llm.csv", page)
    assert "No output for d0.2" in researcher_client.get(preview).text
    choices = {"name": "llm", "model": "m-1", "prompt": "Shorten it.", "action": "import"}
    job = researcher_client.post(preview, choices).url
    run_jobs()
    settings = Run.objects.visible().get(name="llm", system="").settings
    assert (settings["model"], settings["prompt"], settings["join"]) == ("m-1", "Shorten it.", "id")
    assert list(Output.objects.order_by("sentence").values_list("text", "kept", "length")) == [
        ("the cat sat.", [0, 2, 3, 4], 4),
        ("Rain fell.", None, 3),
    ]
    notes = table(researcher_client.get(researcher_client.get(job).url, {"format": "xlsx"}))
    assert [(row["id"], row["problem"]) for row in notes] == [
        ("d0.1", "No deletion: kept as free text"),
        ("d0.2", "No output for this sentence"),
        ("x", "No sentence has this id"),
    ]


def test_outputs_with_a_line_too_few_are_refused(researcher_client, project, upload):
    corpus = make_corpus(project, ["One two .", "Three four ."])
    preview = upload("One .\n", "out.txt", reverse("corpora:import_outputs", args=[project.slug, corpus.pk]))
    assert "for 2 sentences" in researcher_client.post(preview, {"name": "x", "action": "import"}).text
    assert not Run.objects.exists()


ENGLISH_SPLITS = [f"{corpus}.{split}" for corpus in CORPORA for split in ("train", "dev", "test")]


def test_all_the_public_english_corpora_import(project, shared_data):
    for file in (shared_data / "corpora" / f"{name}.jsonl" for name in ENGLISH_SPLITS):
        corpus = import_records(project, file.stem, read_records(file), pretokenized=None)
        rows = [json.loads(line) for line in file.read_bytes().splitlines()]
        assert list(corpus.sentences.in_use().values_list("key", "text")) == [
            (row["id"], clean(row["text"])) for row in rows
        ]
        assert corpus.gold_sources.count() == (3 if "broadcast" in file.name else 1)
        assert corpus.pretokenized == (file.stem not in ("google.train", "google.dev"))
        assert set(corpus.documents.values_list("split", flat=True)) == {file.stem.split(".")[1]}
