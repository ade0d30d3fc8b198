"""A newcomer's first hour, in Chromium, against the real server and its workers."""

import csv
import re
from collections import Counter

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible

STORY = """\
The old library on the market square will reopen in May after two years of repairs. Builders have replaced the whole
roof and most of the tall windows.

The council spent nearly three million pounds on the project. Visitors will also find a small café on the ground floor.
"""


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def take_next_step(page, action):
    follow(page, "Overview")
    page.locator("[aria-current=step]").get_by_role("link", name=action).click()


def import_and_compress(page):
    take_next_step(page, "Import a corpus")
    file = {"name": "library.txt", "mimeType": "text/plain", "buffer": STORY.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    press(page, "Preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("article")).to_have_count(4, timeout=90_000)

    take_next_step(page, "Run a system")
    page.get_by_role("radio", name="sig ").check()
    press(page, "Run it")
    page.get_by_role("link", name="Read the outputs").click(timeout=90_000)
    expect(page.get_by_role("term").filter(has_text="sig")).to_have_count(4)
    expect(page.locator("del").first).to_be_visible()


def write_gold(page):
    press(page, "Annotate this myself")
    for word, remainder in (
        ("old", "The library"),
        ("whole", "the roof"),
        ("nearly", "spent three"),
        ("also", "will find"),
    ):
        page.get_by_role("option", name=word, exact=True).click()
        expect(page.locator("#preview")).to_contain_text(remainder)
        press(page, "Done")
    expect(page.get_by_role("heading", name="All done")).to_be_visible()


def open_study(page):
    take_next_step(page, "Design a study")
    press(page, "Make the draft")
    press(page, "Open the study")
    return page.get_by_label("The volunteers' link").input_value()


def rate(page, link, scores):
    page.goto(link)
    page.get_by_label("Yes").check()
    press(page, "I agree to take part")
    press(page, "Start")
    for number, score in enumerate(scores, 1):
        expect(page.locator("h1")).to_contain_text(f"{number} of {len(scores)}")
        press(page, "Show the short version")
        page.get_by_role("radio", name=f"{score} ").click()
    expect(page.locator("h1")).to_contain_text("Thank you")


def test_from_the_sign_in_link_to_a_file_of_ratings(open_page, site):
    with site.serving("--web-workers=1", "--job-workers=1") as server:
        page = open_page()
        page.goto(re.search(r"http://\S+/sign-in/\S+", server.log.read_text())[0])
        press(page, "Sign in")
        expect(page.get_by_role("heading", name="Your next step")).to_be_visible()
        assert_accessible(page)
        import_and_compress(page)
        write_gold(page)
        link = open_study(page)
        for scores in ([1, 2, 3, 4], [5, 5, 4, 4]):
            rate(open_page(phone=True), link, scores)

        follow(page, "Results")
        expect(page.get_by_role("rowheader", name="sig").first).to_be_visible()
        follow(page, "Export")
        with page.expect_download() as download:
            follow(page, "Ratings as CSV")
        rows = list(csv.DictReader(download.value.path().read_text().splitlines()))

    assert [int(row["score"]) for row in rows] == [1, 2, 3, 4, 5, 5, 4, 4]
    assert {row["status"] for row in rows} == {"complete"}
    assert Counter((row["sentence"], row["system"]) for row in rows).most_common(1)[0][1] == 1
