"""Ratings made elsewhere, imported on the site."""

import html
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.stats.analysis import analyse_criteria
from evaluation.stats.reading import Layout, read_ratings
from evaluation.stats.settings import Settings
from evaluation.study.exports.tables import export_chunks
from evaluation.study.models import RatingsUpload, Study
from evaluation.study.protocol import Protocol
from evaluation.study.results.data import data_stamp, load_ratings
from evaluation.study.results.outputs import output_scores
from tests.evaluation.study.results.studies import make_rated_study
from tests.evaluation.study.studies import url

WORDS = "WorkerId,item,model,verdict\n" + "".join(
    f"A{rater}XQ,{item},{model},{('bad', 'fair', 'good')[(rater + item + len(model)) % 3]}\n"
    for rater in range(3)
    for item in range(3)
    for model in ("ours", "other")
)


def upload(client, content, name="ratings.csv"):
    return client.post("/p/lab/studies/import/", {"file": SimpleUploadedFile(name, content)})["Location"]


def import_file(client, content, **choices):
    address, fields = upload(client, content), {"name": "Elsewhere", **choices}
    client.post(address, fields | {"import": "", "seen": client.post(address, fields).context["seen"]})
    return Study.objects.get(name=fields["name"])


@pytest.mark.parametrize("preset", ["direct-assessment", "pairwise", "best-worst", "error-analysis"])
def test_a_study_its_export_and_that_imported_give_one_analysis(project, researcher_client, run_jobs, preset):
    made = make_rated_study(project, 4, sentences=4, protocol=Protocol.of(preset))
    content = b"".join(export_chunks(made, "ratings", "csv"))
    imported = import_file(researcher_client, content)
    for study in made, imported:
        researcher_client.get(url(study, "results/"))
        run_jobs()
        page = researcher_client.get(url(study, "results/"))
        assert page.context["methods"].startswith("Simulated ratings")
        assert researcher_client.get(url(study, f"results/sentences/{study.items.first().pk}/")).context["terms"]
    expected = analyse_criteria(*read_ratings(content, Settings(), Layout()))
    for study in made, imported:
        for ours, theirs in zip(json.loads(study.fits.get().analyses), expected, strict=True):
            assert (ours["method"], ours["counts"]) == (theirs["method"], theirs["counts"])
            assert ours["systems"]["gold"]["mean"] == pytest.approx(theirs["systems"]["gold"]["mean"])
            assert ours["reliability"] == pytest.approx(theirs["reliability"])
    scores = [
        {(each.item.label, each.system, each.criterion): each.human for each in output_scores(study) if each.human}
        for study in (made, imported)
    ]
    assert scores[0] == scores[1] != {}


def test_the_page_asks_in_its_own_words_and_imports_only_what_was_seen(project, researcher_client):
    address = upload(researcher_client, WORDS.encode())
    problem = html.unescape(str(researcher_client.get(address).context["form"].non_field_errors()))
    assert "With “Score column”, name one of these" in problem
    assert "“Pattern of the headings” set to '{rater}', '{criterion}'" in problem
    assert "--" not in problem
    fields = {"name": "Words", "score": "verdict", "levels": "bad, fair, good", "import": ""}
    unseen = researcher_client.post(address, fields | {"seen": "{}"})
    assert "18 scores from 3 raters on 3 sentences" in unseen.text
    assert not Study.objects.exists()
    for _ in range(2):
        researcher_client.post(address, fields | {"seen": unseen.context["seen"]})
    study = Study.objects.get()
    assert (study.status, RatingsUpload.objects.count()) == ("closed", 0)
    assert load_ratings(study, data_stamp(study)).scale == {1: "bad", 2: "fair", 3: "good"}


def test_an_imported_study_has_only_the_pages_that_fit_it(project, researcher_client):
    study = import_file(researcher_client, WORDS.encode(), score="verdict", levels="bad,fair,good")
    for page in "", "results/", "export/", "export/data.zip", "export/codebook.csv", "delete/", "results/paper.zip":
        assert researcher_client.get(url(study, page)).status_code == 200, page
    for page in "design/", "raters/", "preview/", "judges/", "recruitment/", "design.json", "clone/", "status/":
        assert "were imported" in researcher_client.post(url(study, page), follow=True).text, page
    assert researcher_client.get(study.volunteer_path).status_code == 200
    assert researcher_client.get("/p/lab/studies/").context["page"][0].finished == 3
    archive = zipfile.ZipFile(io.BytesIO(researcher_client.get(url(study, "export/publication.zip")).getvalue()))
    assert len(archive.read("ratings.csv").splitlines()) == 19
    assert not any(b"XQ" in archive.read(name) for name in archive.namelist())
    researcher_client.post(url(study, "delete/"))
    assert not Study.objects.exists()


def test_choices_with_no_rater_or_sentence_and_sentences_known_by_their_text(project, researcher_client):
    pairs = import_file(researcher_client, b"first,second,winner\n" + b"a,b,a\nb,a,a\na,b,b\nb,a,tie\n" * 3)
    assert "12 comparisons" in researcher_client.get(url(pairs, "results/")).text
    text = "A very long sentence. " * 20
    scores = import_file(
        researcher_client, f"rater,sentence,system,score\nr,{text},a,-2\nr,{text},b,2.5\n".encode(), name="Long"
    )
    assert [(item.label, item.text) for item in scores.items.all()] == [("s00001", text.strip())]
    assert [each.human for each in output_scores(scores)] == [{"r": -2}, {"r": 2.5}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"judge,model_labelled,sentence,system,score\nj,TRUE,s,a,1\n", "must not pass for people"),
        (b"rater,sentence,system,score\nr,s," + b"x" * 101 + b",1\n", "has over 100 characters"),
        (b"\x89PNG\r\n\x1a\n\0\0", "ratings.csv is"),
        (b"rater,sentence,system,score\n", "ratings.csv has no rows"),
    ],
)
def test_a_file_that_cannot_be_a_study_says_why(project, researcher_client, content, message):
    address = upload(researcher_client, content)
    page = researcher_client.post(address, {"name": "Bad", "import": "", "seen": "{}"})
    assert message in page.text
    assert not Study.objects.exists()


def test_a_guessed_code_page_is_said(researcher_client, project):
    address = upload(researcher_client, "rater,sentence,system,score\nJosé,1,a,3\nJosé,2,b,4\n".encode("cp1252"))
    assert researcher_client.get(address).text.count("ratings.csv was taken for windows-1252") == 1
