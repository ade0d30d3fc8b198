"""A job from its start to its adjudication, as a researcher sees it."""

from django.urls import reverse
from playwright.sync_api import expect

from evaluation.annotation.adjudication import adjudicated_golds
from evaluation.annotation.answers import Save, save_answer
from tests.browser.checks import assert_accessible
from tests.factories import make_corpus, make_gold

DOCUMENTS = [["The old mill burned down ."], ["A very small boat sank today ."]]


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def test_a_job_runs_from_calibration_to_agreement(open_page, project, researcher, annotator):
    corpus = make_corpus(project, *DOCUMENTS, name="News")
    page = open_page(researcher, phone=True)
    page.goto(reverse("annotation:list", args=[project.slug]))
    follow(page, "Start an annotation job")
    assert_accessible(page)
    page.get_by_role("checkbox", name="annotator").check()
    page.get_by_label("Compressions of each sentence").fill("2")
    page.get_by_label("Documents in the calibration round").fill("1")
    follow(page, "Start the annotation job", "button")
    expect(page.get_by_text("needs 1 more annotator")).to_be_visible()
    part = corpus.annotation.annotators.get()
    for sentence in corpus.sentences.all():
        save_answer(part, sentence, Save("done", [0, 3, 4], flagged=True, comment="Unsure"))

    follow(page, "Annotate this myself", "button")
    page.get_by_role("option", name="old").tap()
    page.keyboard.press("Enter")
    follow(page, "Compare the versions")
    expect(page.locator("del")).to_have_text(["old mill", ".", "old"])
    assert_accessible(page)
    follow(page, "Go on annotating")
    page.get_by_role("option", name="very").tap()
    page.keyboard.press("Enter")
    follow(page, "See the annotation job")
    expect(page.get_by_text("over the 1 sentence that")).to_be_visible()
    assert_accessible(page)
    for name in ("Flags and comments", "Guidelines"):
        follow(page, name)
        assert_accessible(page)
    follow(page, "Progress")
    for name in ("annotator", "My sentences", "Your answers"):
        follow(page, name)
        assert_accessible(page)


def test_an_adjudicator_picks_a_version_or_confirms_the_vote(open_page, project, researcher):
    corpus = make_corpus(project, *DOCUMENTS)
    for name, kept in {"a": [0, 2, 3], "b": [1, 2, 4], "c": [2, 3, 4]}.items():
        make_gold(corpus, lambda sentence, kept=kept: [*kept, 5], name=name)
    page = open_page(researcher, color_scheme="dark")
    page.goto(reverse("annotation:agreement", args=[project.slug, corpus.pk]))
    assert_accessible(page)
    follow(page, "Adjudicate the corpus")
    follow(page, "Start with the most disputed")
    expect(page.locator("#origin")).to_have_text("Draft: as written by c")
    page.keyboard.press("1")
    page.get_by_role("option", name="down").click()
    expect(page.locator("#origin")).to_have_text("Draft: your edit")
    assert_accessible(page)
    assert not adjudicated_golds(corpus).exists()
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#preview")).to_have_text("Small boat sank today")
    follow(page, "Confirm", "button")
    expect(page.get_by_role("heading", name="2 adjudicated, 0 to decide")).to_be_visible()
    assert_accessible(page)
    assert [gold.kept for gold in adjudicated_golds(corpus).order_by("pk")] == [[0, 2, 3, 4, 5], [2, 3, 4, 5]]
