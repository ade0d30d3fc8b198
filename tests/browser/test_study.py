"""A study in Chromium, as a volunteer and as a researcher."""

import pytest
from playwright.sync_api import expect

from evaluation.study.models import Rater, Rating, Study
from tests.browser.checks import assert_accessible
from tests.evaluation.study.studies import CHECK, PRACTICE, make_rated_corpus, make_study

SHOW = "Show the short version"


@pytest.fixture
def study(project, transactional_db):
    return make_study(project, 4, exits={"complete": {"code": "C0DE", "url": "https://platform.example/done"}})


def start(page, study):
    page.goto(study.volunteer_path)
    page.get_by_label("Yes").check()
    page.get_by_role("button", name="I agree to take part").click()
    page.get_by_role("button", name="Start").click()
    at_sentence(page, 1)
    return page


def at_sentence(page, number):
    expect(page.locator("h1")).to_contain_text(f" {number} of ")


def revealed(page):
    expect(page.get_by_role("radio").first).to_be_enabled()


def tile(page, number):
    return page.get_by_role("radio", name=f"{number} ")


def scores():
    return list(Rating.objects.order_by("position", "criterion").values_list("score", flat=True))


def test_two_people_with_ids_take_turns_in_one_browser(open_page, study):
    first = open_page()
    pages = {"AAA": first, "BBB": first.context.new_page()}
    for participant, page in pages.items():
        page.goto(f"{study.volunteer_path}?PROLIFIC_PID={participant}")
        page.get_by_label("Yes").check()
        page.get_by_role("button", name="I agree to take part").click()
    for name in ("Start", SHOW):
        for page in pages.values():
            page.get_by_role("button", name=name).click()
    for score, page in enumerate(pages.values(), 1):
        revealed(page)
        tile(page, score).click()
        at_sentence(page, 2)
    assert dict(Rating.objects.values_list("rater__participant", "score")) == {"AAA": 1, "BBB": 2}


def test_a_score_from_a_page_that_is_no_longer_this_browsers_is_said_to_be_unsaved(open_page, study):
    page = start(open_page(), study)
    page.get_by_role("button", name=SHOW).click()
    revealed(page)
    page.context.clear_cookies()
    tile(page, 3).click()
    expect(page.locator("#refusal")).to_contain_text("Not saved.")
    assert scores() == []


def test_a_phone_takes_the_study_with_no_page_load_and_no_other_site(open_page, live_server, study):
    page, requests = open_page(phone=True), []
    page.on("request", lambda request: requests.append(request))
    page.goto(study.volunteer_path)
    assert_accessible(page)
    page.get_by_label("Yes").tap()
    page.get_by_role("button", name="I agree to take part").tap()
    expect(page.locator("h1")).to_have_text("What to do")
    assert_accessible(page)
    page.get_by_role("button", name="Start").tap()
    at_sentence(page, 1)
    page.wait_for_load_state()
    assert_accessible(page)
    loads = sum(request.is_navigation_request() for request in requests)
    for number, stimulus in enumerate(Rater.objects.get().plan, 1):
        at_sentence(page, number)
        text = study.stimuli.get(pk=stimulus).compression
        assert text not in page.content()
        page.get_by_role("button", name=SHOW).tap()
        expect(page.locator("[aria-live=polite]", has_text=text)).to_be_visible()
        assert sum(request.is_navigation_request() for request in requests) == loads
        if number == 2:
            assert min(map(tile(page, 1).bounding_box().get, ("width", "height"))) >= 48
            expect(page.get_by_role("progressbar")).to_have_attribute("value", "1")
            assert_accessible(page)
        tile(page, number).tap()
    expect(page.get_by_role("textbox", name="Your completion code")).to_have_value("C0DE")
    assert_accessible(page)
    assert scores() == [1, 2, 3, 4]
    assert not Rating.objects.filter(browser_rating_ms=None).exists()
    assert all(request.url.startswith(live_server.url) for request in requests)
    page.get_by_role("link", name="Withdraw").tap()
    expect(page.locator("h1")).to_contain_text("Withdraw")
    assert_accessible(page)
    page.get_by_role("button", name="Withdraw and erase").tap()
    expect(page.locator("h1")).to_have_text("Your answers are erased")
    assert scores() == []


def test_the_keyboard_alone_is_enough(open_page, study):
    page = open_page(color_scheme="dark")

    def press(*keys):
        page.wait_for_load_state()
        for key in keys:
            page.keyboard.press(key)

    page.goto(study.volunteer_path)
    press("Tab", "Space", "Tab", "Enter")
    expect(page.locator("h1")).to_have_text("What to do")
    press("Tab", "Enter")
    for number, keys in enumerate(
        [["5"], ["9", "1"], ["Tab", "ArrowRight", "ArrowRight", "Enter"], ["Tab", "Space"]], 1
    ):
        at_sentence(page, number)
        press("2", "Space")
        revealed(page)
        if number == 1:
            assert_accessible(page)
        press(*keys)
    expect(page.locator("h1")).to_have_text("Thank you!")
    assert scores() == [5, 1, 3, 1]


def test_it_works_with_javascript_off_through_reload_and_back(open_page, study):
    page = start(open_page(phone=True, java_script_enabled=False), study)
    for number in range(1, 5):
        at_sentence(page, number)
        page.get_by_role("button", name=SHOW).click()
        revealed(page)
        if number == 2:
            page.reload()
            page.go_back()
            at_sentence(page, 2)
        tile(page, 6 - number).check()
        page.get_by_role("button", name="Save and go on").click()
    expect(page.locator("h1")).to_have_text("Thank you!")
    assert scores() == [5, 4, 3, 2]


def test_a_dropped_connection_loses_and_duplicates_nothing(open_page, study):
    page = start(open_page(), study)
    trouble = page.get_by_text("Your score is not saved yet")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.get_by_role("button", name=SHOW).click()
    revealed(page)
    page.context.set_offline(True)
    tile(page, 4).click()
    expect(trouble).to_be_visible()
    assert_accessible(page)
    tile(page, 1).click()
    expect(tile(page, 4)).to_be_checked()
    assert scores() == []
    page.context.set_offline(False)
    for number, fault in ((2, lose_the_reply), (3, lambda route: route.fulfill(status=503))):
        at_sentence(page, number)
        page.get_by_role("button", name=SHOW).click()
        page.route("**/score/", fault)
        tile(page, number).click()
        expect(trouble).to_be_visible()
        page.unroute_all(behavior="wait")
    at_sentence(page, 4)
    expect(trouble).to_be_hidden()
    assert scores() == [4, 2, 3]


def test_a_double_click_and_a_second_tab_store_one_score(open_page, study):
    first = start(open_page(), study)
    first.get_by_role("button", name=SHOW).dblclick()
    revealed(first)
    second = first.context.new_page()
    second.goto(study.volunteer_path)
    tile(first, 4).dblclick()
    at_sentence(first, 2)
    tile(second, 1).click()
    expect(second.get_by_role("status")).to_contain_text("your first score stands")
    at_sentence(second, 2)
    assert (scores(), Rater.objects.get().revealed) == ([4], None)


def test_two_scales_and_a_comment_take_the_keys_in_turn(open_page, project):
    options = {"separate_scales": True, "trial_comments": True, "practice": [PRACTICE], "checks": [CHECK]}
    page = start(open_page(), make_study(project, 4, options))
    page.get_by_role("button", name=SHOW).click()
    revealed(page)
    page.keyboard.type("42")
    page.get_by_label("Comment").press_sequentially("1 or 5")
    assert_accessible(page)
    page.get_by_role("button", name="Save and go on").click()
    expect(page.locator("h1")).to_have_text("Sentence 1 of 5")
    expect(page.get_by_label("Comment")).to_have_value("")
    assert (scores(), Rating.objects.first().comment) == ([4, 2], "1 or 5")


def test_a_researcher_gets_from_a_corpus_to_a_link_and_its_ratings(open_page, project, researcher):
    make_rated_corpus(project, 8)
    page = open_page(researcher)

    def follow(role, name, check=True):
        with page.expect_navigation():
            page.get_by_role(role, name=name, exact=True).click()
        if check:
            assert_accessible(page)

    page.goto("/p/lab/studies/")
    follow("link", "New study")
    follow("button", "Make the draft")
    for tab in ("Sentences", "Conditions", "Recruitment", "Wording"):
        follow("link", tab)
    page.get_by_label("Title that raters see").fill("Shorter news")
    follow("button", "Save the wording", check=False)
    follow("link", "Preview list 2", check=False)
    expect(page.locator("h1")).to_have_text("Shorter news")
    page.get_by_label("Yes").check()
    follow("button", "I agree to take part", check=False)
    follow("button", "Start", check=False)
    page.keyboard.press("Space")
    tile(page, 3).click()
    at_sentence(page, 2)
    follow("link", "Leave", check=False)
    follow("button", "Open the study")

    study = Study.objects.get()
    assert page.get_by_label("The volunteers' link").input_value().endswith(study.volunteer_path)
    start(open_page(), study)
    expect(page.locator(".figures div", has_text="Under way").locator("dd")).to_have_text("1")
    follow("link", "Raters")
    follow("link", "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Raters as CSV").click()
    assert "r001,active,1" in download.value.path().read_text()
