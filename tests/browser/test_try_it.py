import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from compressor import Compressor
from tests.browser.checks import assert_accessible

TEXT = "The old harbour bridge was finally closed to all traffic on Monday, officials said."


@pytest.fixture
def try_it(open_page, researcher, project):
    def open_with(text=TEXT, **options):
        page = open_page(researcher, **options)
        page.goto(reverse("corpora:try", args=[project.slug]) + "?system=learned&system=sig")
        expect(word(page, "council")).to_be_visible(timeout=90_000)
        page.get_by_label("Your text").fill(text)
        page.get_by_role("button", name="Compress", exact=True).click()
        expect(word(page, "council")).to_be_hidden()
        return page

    return open_with


def panel(page, system="sig"):
    return page.get_by_role("region", name=system, exact=True)


def word(page, text, system="sig"):
    return panel(page, system).get_by_role("button", name=re.compile(f"^{text}, "))


def result(page, system="sig"):
    return panel(page, system).locator("[data-part=result]")


def test_the_slider_shows_the_engines_answer_at_every_length_without_the_server(try_it):
    page = try_it(permissions=["clipboard-read", "clipboard-write"])
    scored = {system: Compressor(system) for system in ("learned", "sig")}
    expect(result(page)).to_have_text(scored["sig"].compress(TEXT).text)
    page.context.set_offline(True)
    for tokens in (1, 5, 9, 13, 16):
        page.get_by_role("slider").fill(str(tokens))
        for system, compressor in scored.items():
            assert result(page, system).text_content() == compressor.compress(TEXT, tokens=tokens).text
    panel(page).get_by_role("button", name="Copy").click()
    expect(panel(page).get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == TEXT
    word(page, "old").click()
    expect(page.locator("#status")).to_contain_text("cannot be reached")


def test_the_keyboard_alone_asks_why_and_pins(try_it):
    page = try_it()
    page.get_by_role("slider").fill("16")
    for key in ("Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#why")).to_have_text(re.compile(r"old stayed in learned\. \w+"))
    page.keyboard.press("Space"), page.keyboard.press("Enter")
    for system in ("learned", "sig"):
        expect(result(page, system)).not_to_contain_text("old")
    expect(word(page, "old", "learned")).to_be_focused()
    page.get_by_text("The parse").click()
    expect(page.get_by_role("img", name=re.compile("old: amod of bridge"))).to_be_visible()
    assert_accessible(page)


def test_a_tap_on_a_phone_brings_a_word_back_in_every_system(try_it):
    page = try_it(f"{TEXT} A <b>small</b> ferry 🚢 will carry people until May.", phone=True, color_scheme="dark")
    page.get_by_role("slider").fill("4")
    expect(word(page, "finally")).to_have_accessible_name("finally, deleted")
    word(page, "bridge", "learned").tap()
    expect(page.locator("#why")).to_contain_text(re.compile("bridge (stayed in|was deleted by) learned"))
    word(page, "finally").tap()
    expect(page.locator("#why")).to_contain_text("finally was deleted by sig")
    expect(page.get_by_role("button", name="Clear pins")).to_be_hidden()
    page.get_by_role("button", name="Keep it").tap()
    for system in ("learned", "sig"):
        expect(result(page, system)).to_contain_text(re.compile("finally", re.IGNORECASE))
    expect(page.locator("#why")).to_contain_text("It is pinned.")
    expect(panel(page).get_by_role("toolbar")).to_contain_text("<b>small</b> ferry 🚢")
    assert_accessible(page)
    page.get_by_role("button", name="Clear pins").tap()
    expect(word(page, "finally")).to_have_accessible_name("finally, deleted")


def test_too_much_text_is_refused_and_stays_in_the_box(try_it):
    page = try_it("word " * 1001)
    expect(page.locator("#status")).to_contain_text("the limit is 5,000")
    expect(page.get_by_label("Your text")).to_have_value("word " * 1001)


def test_paragraphs_stay_apart_and_a_hard_limit_says_what_it_cost(try_it):
    page = try_it("The treasurer allegedly stole money. He resigned.\n\nPolice came.")
    expect(page.get_by_role("group", name="ablations").get_by_role("checkbox")).to_have_count(3)
    expect(result(page, "learned")).to_contain_text("Police")
    assert [part.count(".") for part in result(page, "learned").inner_text().split("\n\n")] == [2, 1]
    gave_way = panel(page, "learned").get_by_text("rules gave way")
    expect(gave_way).to_be_hidden()
    word(page, "stole").click()
    page.get_by_text("Options").click()
    page.get_by_label("Characters at most").fill("13")
    page.keyboard.press("Enter")
    expect(panel(page, "learned")).to_contain_text("To do as you asked, it drops “allegedly”")
    gave_way.click()
    expect(panel(page, "learned").get_by_text("A claim keeps its hedge or modal")).to_be_visible()
    expect(page.get_by_role("slider")).to_be_disabled()
