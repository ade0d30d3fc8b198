import json
from collections import Counter

import pytest
from django.db import OperationalError, connection
from django.urls import reverse

from compressor.errors import TerselyError
from compressor.formats import GOLD_FORMATS, Gold, Record, read_records
from compressor.tokens import Token
from evaluation.corpora.transfer.corpus_import import import_records
from evaluation.corpora.transfer.exporting import corpus_chunks
from evaluation.corpora.transfer.splits import draw_split
from tests.factories import make_corpus, make_gold


@pytest.fixture
def corpus(project):
    twice = "the cat saw the cat"
    records = [
        Record(
            "=SUM(A1) isn't “safe”, AT&T <b>said</b> 😀.",
            "a 1",
            'doc "one"',
            "train",
            [
                Gold("=sum(A1) isn't “safe”", "Zoë", flagged=True, comment='@me "why?"\n<no>', guidelines=2),
                Gold("", "bo", "skipped"),
                Gold("Something else.", "cy", suggestion="sig", calibration=True),
            ],
            metadata={"desk": "-news", "year": 2026, "summary": "a name that the reader knows", "tags": ["x"]},
        ),
        Record(twice, "a.2", 'doc "one"', "train", [Gold("the cat", "Zoë", kept=[0, 4]), Gold("", "bo", "draft")]),
        Record("# Stop .", "b.1", "b", "test", [Gold("", "bo", "cannot_be_shortened"), Gold("Stop", "adjudicated")]),
        Record("10 000 fell", "007", tokens=[Token("10 000"), Token("fell", "")]),
        Record("[1] שלום עולם", "9"),
    ]
    return import_records(project, "original", records)


def contents(corpus):
    fields = ("source__name", "status", "kept", "text", "length", "flagged", "comment", "guidelines_version")
    return [
        (
            (row.key, row.document.name, row.document.split, row.text, row.tokens, row.metadata),
            sorted(row.golds.exclude(source__kind="adjudicated").values_list(*fields, "suggested_by", "calibration")),
        )
        for row in corpus.sentences.in_use()
    ]


def exported(corpus, **choices):
    return [json.loads(line) for line in corpus_chunks(corpus, "jsonl", **choices)]


@pytest.mark.parametrize("format", GOLD_FORMATS)
def test_what_was_exported_imports_back_the_same(project, corpus, format):
    copy = import_records(project, "copy", read_records(b"".join(corpus_chunks(corpus, format))))
    assert contents(copy) == contents(corpus)


@pytest.mark.parametrize("format", GOLD_FORMATS)
def test_an_export_keeps_its_language(project, format):
    corpus = import_records(project, "original", [Record("Il pleut à Paris.", "a")], language="fr-CA")
    copy = import_records(project, "copy", read_records(b"".join(corpus_chunks(corpus, format))))
    copy.refresh_from_db()
    assert (copy.language, contents(copy)) == ("fr-CA", contents(corpus))


def test_only_finished_answers_are_compressions(corpus):
    rows = exported(corpus)
    assert [row["compressions"] for row in rows] == [
        ["=sum(A1) isn't “safe”", "Something else."],
        ["the cat"],
        ["# Stop ."],
        [],
        [],
    ]
    assert [note["status"] for note in rows[1]["annotations"]] == ["done", "draft"]


def test_the_adjudicated_version_of_one_split_can_be_chosen(corpus):
    assert [row["compressions"] for row in exported(corpus, gold="adjudicated", split="test")] == [["Stop"]]
    with pytest.raises(TerselyError, match=r"no gold called 'al'\. It has: Zoë"):
        exported(corpus, gold="al")


def test_an_annotators_gold_is_given_in_the_sources_own_tokens(project):
    corpus = make_corpus(project, ["Then a big owl -LRB- grey -RRB- flew ."] * 1200)
    make_gold(corpus, lambda sentence: [1, 3, 4, 5, 6, 7])
    rows = exported(corpus)
    assert [row["id"] for row in rows] == [f"d0.{number}" for number in range(1200)]
    assert rows[-1]["compressions"] == ["a owl -LRB- grey -RRB- flew"]


def test_the_page_downloads_and_logs_an_export(researcher_client, project, corpus):
    page = reverse("corpora:export", args=[project.slug, corpus.pk])
    response = researcher_client.post(page, {"format": "csv", "split": "test"})
    assert response["Content-Disposition"] == 'attachment; filename="original.test.csv"'
    assert [record.id for record in read_records(response.getvalue())] == ["b.1"]
    assert "has no dev sentences" in researcher_client.post(page, {"format": "csv", "split": "dev"}).text
    assert project.events.filter(action="exported").count() == 1


def test_a_drawn_split_depends_only_on_the_seed(project):
    def splits(seed):
        corpus = make_corpus(project, *[["One .", "Two ."]] * 20)
        draw_split(corpus, dev=10, test=20, seed=seed)
        return list(corpus.documents.order_by("position").values_list("split", flat=True))

    first = splits(1)
    assert Counter(first) == {"train": 14, "dev": 2, "test": 4}
    assert splits(1) == first != splits(2)


def test_a_draw_that_is_cut_off_never_mixes_two_splits(project):
    def fail_at_train(execute, sql, parameters, *arguments):
        if sql.startswith("UPDATE") and "train" in parameters:
            raise OperationalError
        return execute(sql, parameters, *arguments)

    corpus = make_corpus(project, *[["One ."]] * 10, split="dev")
    with connection.execute_wrapper(fail_at_train), pytest.raises(OperationalError):
        draw_split(corpus, dev=0, test=20, seed=1)
    assert Counter(corpus.documents.values_list("split", flat=True)) == {"test": 2, "": 8}


def test_a_split_is_replaced_only_when_asked_and_needs_enough_documents(researcher_client, project):
    corpus = make_corpus(project, ["One ."], ["Two ."], split="dev")
    page, shares = reverse("corpora:splits", args=[project.slug, corpus.pk]), {"dev": 0, "test": 10, "seed": 1}
    assert "Tick the box" in researcher_client.post(page, shares).text
    assert "at least 3" in researcher_client.post(page, shares | {"dev": 10, "replace": "on"}).text
    assert set(corpus.documents.values_list("split", flat=True)) == {"dev"}
    researcher_client.post(page, shares | {"replace": "on"})
    assert set(corpus.documents.values_list("split", flat=True)) == {"train", "test"}


def test_the_commands_import_and_export(site, tmp_path):
    (source := tmp_path / "news.tsv").write_text("Sentence\tSummary\nIt rained all day.\tIt poured.\n", "utf-16")
    first = site.attempt("import", source, "--name", "news", "--problems", tmp_path / "problems.csv")
    assert first.stdout == "Imported news: 1 sentence, 1 document, 1 compression.\n"
    assert "news.tsv, line 2: 'poured'" in first.stderr
    assert "poured" in (tmp_path / "problems.csv").read_text()
    assert "nothing was changed" in site.run("import", source, "--name", "news")
    assert "100.0% are pure" in site.run("import", "-", "--name", "x", "--outputs-for", "news", input="It rained.\n")
    row = json.loads(site.run("export", "corpus", "news"))
    assert (row["text"], row["compressions"]) == ("It rained all day.", ["It poured."])
    refusal = site.attempt("export", "ratings", "pilot")
    assert (refusal.returncode, refusal.stdout) == (1, "")
    assert refusal.stderr == "Error: There is no study called 'pilot'. The project has: none.\n"
