"""Running a job, as a researcher does."""

import json
from collections import Counter
from urllib.parse import urlsplit

import pytest
from django.urls import reverse

from evaluation.annotation import dealing
from evaluation.annotation.models import AnnotationJob, Assignment
from evaluation.annotation.team import add_annotator, start_annotation
from evaluation.corpora.deletion import purge
from evaluation.corpora.models import Corpus, Gold
from evaluation.corpora.transfer.exporting import corpus_chunks
from evaluation.projects.members import remove_member
from tests.factories import make_gold, make_run


def start(rita, **fields):
    data = {"per_sentence": 1, "overlap": 0, "calibration_documents": 0} | fields
    return rita.client.post(f"{reverse('annotation:create', args=['lab'])}?corpus={rita.corpus.pk}", data)


def copies():
    """How many documents have one annotator, two, and so on."""
    return dict(Counter(Counter(Assignment.objects.held().values_list("document", flat=True)).values()))


def test_one_button_takes_a_researcher_to_their_first_sentence(rita):
    for _ in range(2):
        assert rita.post("myself").url == rita.url("workbench")
    assert (rita.part.size, rita.place) == (18, "d0.0")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, {1: 6}), ({"per_sentence": 2}, {2: 6}), ({"overlap": 33}, {1: 4, 2: 2}), ({"per_sentence": 5}, {3: 6})],
)
def test_each_document_gets_the_annotators_asked_for(rita, ann, bob, settings, expected):
    start(rita, users=[rita.user.pk, ann.user.pk, bob.user.pk], **settings)
    assert copies() == expected
    assert rita.get("job").context["needed"] == (2 if settings == {"per_sentence": 5} else 0)


def test_a_calibration_round_cannot_be_the_whole_corpus(rita):
    assert "must leave some documents" in start(rita, calibration_documents=6).content.decode()
    assert not AnnotationJob.objects.exists()


def test_changed_settings_deal_again_but_leave_what_is_started(rita, ann, bob, corpus):
    start_annotation(corpus, [ann.user, bob.user], per_sentence=2)
    ann.finish(ann.sentences[:1])
    bob.finish(bob.sentences[:1])
    rita.post("settings", per_sentence=1, overlap=0)
    assert copies() == {2: 1, 1: 5}


def test_an_invitation_leads_a_stranger_through_the_guidelines_to_a_share(rita, ann, corpus, client):
    start_annotation(corpus, [ann.user])
    link = urlsplit(rita.post("invite", places=2).context["link"]).path
    password = "a long secret phrase"
    welcome = client.post(link, {"username": "nia", "password1": password, "password2": password})
    guidelines = client.get(welcome.url).content.decode()
    assert "<s>that opened in 1962</s>" in guidelines
    assert "~~" not in guidelines
    assert client.post(welcome.url, follow=True).context["start"]["progress"]["size"] == 9
    assert ann.documents == ["d0", "d1", "d2"]


def test_nobody_joins_without_the_invitation_s_key(ann, corpus):
    start_annotation(corpus, [])
    assert [ann.post("join").status_code, ann.get("workbench").status_code] == [404, 404]


def test_a_moved_document_keeps_its_answers_and_goes_to_nobody_twice(rita, ann, bob, corpus):
    start_annotation(corpus, [ann.user, bob.user], calibration_documents=1)
    begun = ann.sentences[3]
    ann.finish([begun])
    rita.post("move", ann.part.pk, to=bob.part.pk, all="")
    assert (ann.documents, len(bob.documents), bob.part.size, ann.part.answered) == (["d0"], 6, 18, 0)
    rita.post("even_out")
    assert begun.document.name in bob.documents
    back = bob.part.assignments.get(document=begun.document)
    rita.post("move", bob.part.pk, to=ann.part.pk, documents=[back.pk])
    assert (ann.part.answered, Gold.objects.get().sentence) == (1, begun)
    assert begun.document.name in rita.get("annotator", ann.part.pk).content.decode()


def test_an_edit_made_offline_is_saved_after_its_document_has_moved(ann, bob, corpus):
    job = start_annotation(corpus, [ann.user])
    last = ann.sentences[-1]
    add_annotator(job, bob.user)
    assert last in bob.sentences
    assert ann.get("workbench", sentence=last.pk).context["start"]["anchor"] != last.pk
    reply = ann.save(last).json()
    assert (reply["progress"]["answered"], reply["wanted"]) == (0, False)
    assert ann.get("workbench", sentence=last.pk).context["start"]["anchor"] == last.pk
    assert last.golds.get().source.user == ann.user


@pytest.mark.parametrize("from_project", [False, True])
def test_removing_an_annotator_keeps_their_work_and_hands_on_the_rest(
    rita, person, ann, bob, corpus, from_project, django_capture_on_commit_callbacks
):
    person("olga", role=3)
    start_annotation(corpus, [ann.user, bob.user])
    finished, next_one = ann.documents[0], ann.sentences[4]
    ann.finish(ann.sentences[:4])
    with django_capture_on_commit_callbacks(execute=True):
        if from_project:
            remove_member(ann.user.memberships.get(), rita.user)
        else:
            rita.post("remove", ann.part.pk)
    assert (ann.documents, len(bob.documents), Gold.objects.count()) == ([finished], 5, 4)
    refusal = ann.save(next_one)
    assert (refusal.status_code, refusal.json()["final"]) == (403, True)
    assert "Removed" in rita.get("job").content.decode()


def test_a_large_corpus_is_dealt_in_the_background_and_a_later_deal_wins(ann, bob, corpus, monkeypatch, run_jobs):
    monkeypatch.setattr(dealing, "DEAL_AT_ONCE_DOCUMENTS", 5)
    corpus.language = "de"
    add_annotator(start_annotation(corpus, [ann.user]), bob.user)
    assert "being dealt out" in ann.get("workbench").content.decode()
    run_jobs()
    assert (copies(), ann.part.size, bob.part.size, AnnotationJob.objects.get().is_dealing) == ({1: 6}, 9, 9, False)


def test_an_annotator_is_told_apart_from_imported_gold_of_the_same_name(ann, corpus):
    make_gold(corpus, lambda sentence: [0], name="ann")
    start_annotation(corpus, [ann.user])
    assert ann.part.source.name == "ann (2)"


def test_the_dashboard_gives_progress_time_and_rate(rita, ann, corpus):
    start_annotation(corpus, [ann.user])
    sentences = ann.sentences
    ann.save(sentences[0], [0], seconds=4)
    ann.save(sentences[1], [0, 1, 2, 3], seconds=10)
    ann.save(sentences[2], status="cannot_be_shortened", seconds=90)
    ann.save(sentences[3], status="skipped", seconds=1, flagged=True, comment="<b>A byline</b>")
    ann.save(sentences[4], [0], status="draft", seconds=1)
    [row] = rita.get("job").context["standings"]
    assert (row.annotator.answered, row.seconds, row.rate) == (4, 10, pytest.approx(12 / 21))
    assert (row.counts["unshortenable"], row.counts["skipped"], row.counts["flags"]) == (1, 1, 1)
    assert "&lt;b&gt;A byline" in rita.get("notes").content.decode()


def test_guidelines_gain_a_version_only_when_they_change_and_never_unseen(rita, ann, corpus):
    job = start_annotation(corpus, [ann.user])
    rita.post("guidelines", text=job.current_guidelines.text.replace("\n", "\r\n"), base=1)
    rita.post("guidelines", text="Only looking.", base=1, preview="")
    rita.post("guidelines", text="Keep ~~no~~ <script>names.", base=1)
    assert "Somebody saved version 2" in rita.post("guidelines", text="Mine.", base=1).content.decode()
    assert ann.get("current_guidelines").json() == {
        "version": 2,
        "html": "<p>Keep <s>no</s> &lt;script&gt;names.</p>\n",
    }


def test_an_export_tells_every_kind_of_answer_apart(ann, corpus):
    start_annotation(corpus, [ann.user], suggestion=make_run(corpus, lambda sentence: [0], name="sig"))
    for sentence, status in zip(ann.sentences, ["done", "cannot_be_shortened", "skipped", "draft"], strict=False):
        ann.save(sentence, status=status, suggested_by="sig", flagged=status == "draft")
    rows = [json.loads(line) for line in b"".join(corpus_chunks(corpus, "jsonl")).splitlines()[:5]]
    assert [row["compressions"] for row in rows] == [["Report 0"], ["Report 0 says item 1 failed ."], [], [], []]
    notes = [note for row in rows for note in row["annotations"]]
    assert [(note["status"], note["flagged"], note["suggestion"], note["guidelines"]) for note in notes] == [
        ("done", False, "sig", 1),
        ("cannot_be_shortened", False, "sig", 1),
        ("skipped", False, "sig", 1),
        ("draft", True, "sig", 1),
    ]


def test_a_corpus_can_be_deleted_with_its_job(ann, corpus):
    start_annotation(corpus, [ann.user])
    ann.finish(ann.sentences[:2])
    purge(corpus)
    assert not Corpus.objects.exists()


def test_an_invitee_who_leaves_before_starting_is_in_the_job(rita, ann, corpus, client):
    start_annotation(corpus, [ann.user])
    link = urlsplit(rita.post("invite", places=1).context["link"]).path
    client.post(link, {"username": "nia", "password1": "a long secret phrase", "password2": "a long secret phrase"})
    [(part, _)] = client.get(reverse("annotation:mine", args=["lab"])).context["parts"]
    assert part.size == 9


def test_a_job_s_link_brings_back_only_whom_it_was_made_for(rita, person, ann, bob, corpus):
    person("olga", role=3)
    start_annotation(corpus, [ann.user, bob.user])
    rita.post("remove", ann.part.pk)
    remove_member(bob.user.memberships.get(), rita.user)
    link = urlsplit(rita.post("invite", places=2).context["link"]).path
    assert [each.client.post(link, follow=True).status_code for each in (ann, bob)] == [403, 200]
    assert (ann.part.active, bob.part.size) == (False, 18)


def test_a_page_is_served_nothing_more_of_a_document_that_went_to_somebody_else(ann, bob, corpus):
    job = start_annotation(corpus, [ann.user])
    loaded, before = ann.sentences[12], ann.get("workbench").context["start"]["progress"]["changes"]
    add_annotator(job, bob.user)
    page = ann.get("sentences", loaded.pk, side="later").json()
    assert (page["sentences"], page["wanted"], page["progress"]["changes"] > before) == ([], False, True)
    earlier = ann.get("sentences", loaded.pk, side="earlier").json()["sentences"]
    assert [each["id"] for each in earlier] == [sentence.pk for sentence in ann.sentences]


def test_the_work_of_somebody_who_left_is_counted_and_so_is_what_nobody_has(rita, ann, bob, corpus):
    job = start_annotation(corpus, [ann.user])
    ann.finish(ann.sentences[:4])
    rita.post("remove", ann.part.pk)
    for _ in ("nobody is left", "bob has joined"):
        page = rita.get("job").context
        leaver = next(row for row in page["standings"] if row.annotator == ann.part)
        assert (leaver.progress, page["answered"], page["size"]) == ((4, 4), 4, 19)
        add_annotator(job, bob.user)


def test_somebody_whose_work_was_all_moved_is_dealt_no_more_until_added_again(rita, person, ann, bob, corpus):
    job = start_annotation(corpus, [ann.user, bob.user])
    rita.post("move", ann.part.pk, to=bob.part.pk, all="")
    rita.post("even_out")
    add_annotator(job, person("cy").user)
    assert ann.documents == []
    rita.post("add", user=ann.user.pk)
    assert ann.documents


def test_only_somebody_with_sentences_is_offered_a_start(rita, ann, bob, corpus):
    job = start_annotation(corpus, [ann.user, bob.user])
    rita.post("move", ann.part.pk, to=bob.part.pk, all="")
    mine = reverse("annotation:mine", args=["lab"])
    assert ">Start<" in bob.client.get(mine).text
    page = ann.client.get(mine).text
    assert ("No sentences are dealt" in page, ">Start<" in page, "data-refresh" in page) == (True, False, False)
    AnnotationJob.objects.filter(pk=job.pk).update(deals_begun=99)
    page = ann.client.get(mine).text
    assert ("being dealt out" in page, ">Start<" in page, "data-refresh" in page) == (True, False, True)


def test_an_old_account_named_adjudicated_does_not_pass_for_the_final_version(person, corpus):
    start_annotation(corpus, [person("adjudicated").user])
    assert corpus.gold_sources.get().name == "adjudicated (annotator)"
