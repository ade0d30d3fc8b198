"""What an annotator is shown, and where they resume."""

from evaluation.annotation.team import start_annotation
from evaluation.corpora.transfer.editing import merge_sentences, set_excluded, split_sentence
from evaluation.projects.models import Job
from tests.factories import make_corpus


def test_an_annotator_resumes_where_they_stopped(ann, corpus):
    start_annotation(corpus, [ann.user])
    sentences = ann.sentences
    assert ann.place == "d0.0"
    ann.finish(sentences[7:9])
    assert ann.place == "d3.0"
    ann.save(sentences[10], status="draft")
    assert ann.place == "d3.1"
    ann.finish(sentences[-1:])
    assert ann.place == "d0.0"


def test_pages_give_each_sentence_once_and_in_order(project, person):
    corpus = make_corpus(project, ["A b ."] * 50, *[["C d ."]] * 70, ["E f ."] * 9)
    ann = person("ann", corpus=corpus)
    start_annotation(corpus, [ann.user, person("bob").user])
    expected = [sentence.pk for sentence in ann.sentences]
    for side, seen in (("later", expected[:1]), ("earlier", expected[-1:])):
        page = {f"has_{side}": True}
        while page[f"has_{side}"]:
            page = ann.get("sentences", seen[-1], side=side).json()
            seen += [each["id"] for each in page["sentences"]][:: 1 if side == "later" else -1][1:]
        assert sorted(seen) == expected
        assert seen == (expected if side == "later" else expected[::-1])


def test_an_annotator_sees_nothing_of_another_s_work(ann, bob, corpus):
    start_annotation(corpus, [ann.user, bob.user], per_sentence=2, calibration_documents=1)
    bob.finish(bob.sentences, [2, 5], comment="private remark")
    ann.finish(ann.sentences[:3])
    shared = ann.sentences[4]
    for route in (["workbench"], ["answers"], ["calibration"], ["sentences", shared.pk], ["revisions", shared.pk]):
        text = ann.get(*route).content.decode()
        assert "private remark" not in text
        assert '"kept": [2, 5]' not in text
    assert len(ann.get("calibration").context["comparisons"]) == 3


def test_another_s_sentences_can_be_neither_read_nor_saved(ann, bob, corpus):
    start_annotation(corpus, [ann.user, bob.user])
    theirs = bob.sentences[0]
    assert [ann.get("sentences", theirs.pk).status_code, ann.save(theirs).status_code] == [404, 404]
    assert ann.get("workbench", sentence=theirs.pk).context["start"]["anchor"] == ann.sentences[0].pk


def test_the_others_versions_show_only_after_one_s_own_calibration_round(ann, bob, corpus):
    start_annotation(corpus, [ann.user, bob.user], calibration_documents=2)
    assert ann.documents[:2] == bob.documents[:2] == ["d0", "d1"]
    assert len(ann.get("workbench").context["start"]["sentences"]) == 6
    bob.finish(bob.sentences[:6], [0, 5, 6])
    ann.finish(ann.sentences[:5])
    assert ann.get("calibration").status_code == 403
    ann.finish(ann.sentences[5:6])
    assert "Report <del>0 says item 0</del> failed." in ann.get("calibration").content.decode()
    assert ann.place == ann.sentences[6].key


def test_a_split_reopens_only_its_parts_and_undoing_it_brings_the_answer_back(ann, corpus, run_jobs):
    start_annotation(corpus, [ann.user])
    old = ann.sentences[4]
    ann.finish(ann.sentences)
    parts = split_sentence(old, 3)
    assert (ann.part.answered, ann.part.size, ann.place) == (17, 19, "d1.1.a")
    assert "Split or merged" in ann.get("answers").content.decode()
    run_jobs()
    assert len(ann.get("sentences", parts[1].pk).json()["sentences"][0]["heads"]) == 4
    merge_sentences(*parts)
    assert (ann.part.answered, ann.part.size) == (18, 18)


def test_an_answer_to_a_sentence_excluded_meanwhile_is_kept_but_not_counted(ann, corpus):
    start_annotation(corpus, [ann.user])
    byline = ann.sentences[0]
    set_excluded(byline, True)
    progress = ann.save(byline).json()["progress"]
    assert (progress["answered"], progress["size"], byline.golds.count(), ann.place) == (0, 17, 1, "d0.1")


def test_a_document_that_comes_back_into_use_is_dealt_out(ann, corpus, django_capture_on_commit_callbacks):
    corpus.sentences.filter(document__name="d0").update(excluded=True)
    start_annotation(corpus, [ann.user])
    with django_capture_on_commit_callbacks(execute=True):
        set_excluded(corpus.sentences.get(key="d0.1"), False)
    assert (ann.part.size, ann.place) == (16, "d0.1")


def test_phrases_and_verbs_come_from_the_parser_in_the_background(project, person, run_jobs):
    corpus = make_corpus(project, ["The old dog did not bark ."])
    ann = person("ann", corpus=corpus)
    start_annotation(corpus, [ann.user])

    def shown():
        [sentence] = ann.get("workbench").context["start"]["sentences"]
        return sentence["heads"], sentence["verbs"], sentence["negations"]

    assert shown() == (None, None, [4])
    run_jobs()
    assert shown() == ([2, 2, 5, 5, 5, 5, 5], [3, 5], [4])


def test_another_language_is_annotated_without_the_parser(project, person):
    corpus = make_corpus(project, ["Il a un no ."], language="fr")
    ann = person("ann", corpus=corpus)
    start_annotation(corpus, [ann.user])
    [sentence] = ann.get("workbench").context["start"]["sentences"]
    assert (sentence["negations"], Job.objects.count()) == ([], 0)
    assert not any(piece.get("article") for piece in sentence["plan"])


def test_answers_can_be_filtered_and_searched(ann, corpus):
    start_annotation(corpus, [ann.user])
    first, second, third = ann.sentences[:3]
    ann.save(first)
    ann.save(second, status="skipped")
    ann.save(third, comment="Odd wording")

    def listed(**query):
        return [answer.sentence for answer in ann.get("answers", **query).context["answers"]]

    assert (listed(), listed(show="skipped"), listed(q="odd")) == ([third, second, first], [second], [third])
