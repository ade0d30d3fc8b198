from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from compressor.rules import RULES
from evaluation.projects.jobs import cancel_job
from tests.compressor.subtitling.test_speech import JAPANESE, ROLLING, SPANISH
from tests.compressor.subtitling.test_subtitles import srt

TALK = Path(__file__).parents[2] / "compressor/subtitling/talk.srt"


@pytest.fixture
def upload(researcher_client):
    def send(content, **fields):
        form = {"file": SimpleUploadedFile("a talk.srt", content), "max_cps": 17, "max_line": 42, "system": "learned"}
        return researcher_client.post(reverse("corpora:subtitles", args=["lab"]), form | fields)

    return send


def test_an_upload_is_shown_before_and_after_and_downloads(upload, project, researcher_client, run_jobs, tmp_path):
    upload(TALK.read_text().replace("very", "&lt;b&gt;").encode("utf-16"))
    file = project.subtitle_files.get()
    assert researcher_client.get(file.get_absolute_url()).url == file.job.get_absolute_url()
    run_jobs()

    page = researcher_client.get(file.get_absolute_url())
    saved = b"".join(researcher_client.get(file.get_absolute_url() + "download/").streaming_content).decode()

    assert [cue["cue"] for cue in page.context["page"]] == [1, 2]
    assert ("<del>" in page.text, "&lt;b&gt;" in page.text, "<b>" in page.text) == (True, True, False)
    (tmp_path / "talk.srt").write_text(file.original)
    call_command("compress", tmp_path / "talk.srt", "--output", tmp_path / "short.srt")
    assert saved == (tmp_path / "short.srt").read_text()
    assert "a talk.srt" in researcher_client.get(reverse("corpora:subtitles", args=["lab"])).text
    researcher_client.post(file.get_absolute_url() + "delete/")
    assert not project.subtitle_files.exists()


def test_a_guessed_code_page_is_said_and_another_can_be_named(upload, project, researcher_client):
    content = srt((9, "Mr Dvořák left for Łódź.")).encode("cp1250")
    assert "a talk.srt was taken for" in researcher_client.get(upload(content).url).text
    assert "was taken for" not in researcher_client.get(upload(content, encoding="windows-1250").url).text
    assert "Mr Dvořák left for Łódź." in project.subtitle_files.latest("pk").original


def test_the_cues_that_need_a_person_have_tabs_of_their_own(upload, project, researcher_client, run_jobs):
    texts = ["The crowd set fire to a school.", "The plan was met with fury.", "Well, it really rained."]
    upload(srt(*((1.15, text) for text in texts)).encode())
    run_jobs()

    def listed(only):
        page = researcher_client.get(project.subtitle_files.get().get_absolute_url(), {"only": only}).context["page"]
        return [cue["cue"] for cue in page]

    assert (listed("check"), listed("over"), listed("")) == ([1], [2], [1, 2, 3])


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        (b"Just prose.", {}, "has no cues"),
        (b"1\n" * 3_000_000, {}, "limit of 5 MB"),
        (TALK.read_bytes(), {"max_cps": "", "max_line": ""}, "at least one"),
        (SPANISH.encode(), {}, "marked as Spanish. Train a system"),
        (ROLLING.encode(), {}, "rolling captions"),
    ],
    ids=["prose", "large", "no limits", "Spanish", "rolling"],
)
def test_a_bad_upload_is_refused_and_stores_nothing(upload, project, content, fields, cause):
    assert cause in upload(content, **fields).text
    assert not project.subtitle_files.exists()


@pytest.mark.filterwarnings("ignore::compressor.languages.matching.LanguageWarning")
@pytest.mark.parametrize(
    ("seconds", "text", "said"),
    [
        (3.2, "El presidente de la empresa viajó a Italia con los ministros.", {"foreign"}),
        (1.15, "The crowd set fire to a school.", {"risk"}),
        (1, "Have you heard the news?", {"ellipsis"}),
    ],
)
def test_the_result_says_in_plain_words_what_to_doubt(
    upload, project, researcher_client, run_jobs, seconds, text, said
):
    upload(srt((seconds, text)).encode())
    run_jobs()
    page = researcher_client.get(project.subtitle_files.get().get_absolute_url()).text
    words = {"foreign": "does not look like English", "risk": RULES["risk"].says, "ellipsis": "a viewer can supply"}
    assert {name for name in words if words[name] in page} == said


@pytest.mark.parametrize(
    ("content", "arguments", "language", "text"),
    [
        (SPANISH, [], "es", "El presidente viajó a Italia ayer muy temprano."),
        (JAPANESE, ["--language", "ja"], "ja", "東京都は15日、新しい図書館を来年4月に開館すると発表した。"),
    ],
)
def test_subtitles_import_in_their_language(project, tmp_path, content, arguments, language, text):
    (tmp_path / "film.vtt").write_text(content)
    call_command("import", tmp_path / "film.vtt", "--name", "Film", "--project", "lab", *arguments)
    corpus = project.corpora.get()
    assert (corpus.language, corpus.sentences.get().text) == (language, text)


def test_a_cancelled_job_leaves_nothing(upload, project, run_jobs):
    upload(TALK.read_bytes())
    cancel_job(project.jobs.get())
    run_jobs()
    assert not project.subtitle_files.exists()


def test_subtitles_import_as_a_corpus_with_budgets(project):
    call_command("import", TALK, "--name", "Talk", "--project", "lab", "--max-cps", "10")
    sentences = project.corpora.get().sentences.order_by("position")
    assert [(each.text[-11:], each.metadata["max_chars"]) for each in sentences] == [
        (" long time.", 40),
        ("e you sure?", 10),
        ("Quite sure.", 9),
    ]
