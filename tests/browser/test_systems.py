from pathlib import Path

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from evaluation.corpora.tryit.process import engine
from tests.browser.checks import assert_accessible

SUBTITLES = Path(__file__).parents[1] / "compressor/subtitling/talk.srt"


def test_subtitles_are_uploaded_compared_and_downloaded_on_a_phone(open_page, researcher, worker):
    page = open_page(researcher, phone=True)
    page.goto(reverse("corpora:list", args=["lab"]))
    page.get_by_role("link", name="Shorten subtitles").click()
    assert_accessible(page)
    page.get_by_label("File", exact=True).set_input_files(SUBTITLES)
    page.get_by_role("button", name="Shorten").click()
    expect(page.locator(".cues del").first).to_be_visible(timeout=90_000)
    assert page.get_by_text("After:").first.bounding_box()["height"] > 10
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "talk.short.srt"


@pytest.fixture
def model(chat_server):
    """The engine's process must start after the endpoints file is named, and not outlive it."""
    chat_server.define()
    chat_server.answer = lambda prompt: "The council chose to rebuild the bridge."
    engine.stop()
    yield chat_server
    engine.stop()


def test_try_it_says_where_text_goes_and_asks_a_model_for_each_length(open_page, researcher, model):
    page = open_page(researcher)
    page.goto(reverse("corpora:try", args=["lab"]) + "?system=sig")
    expect(page.get_by_text(f"sends your text to 127.0.0.1:{model.server_port}")).to_be_visible()
    expect(page.get_by_role("region", name="sig", exact=True)).to_be_visible(timeout=90_000)
    assert model.requests == []
    page.get_by_role("checkbox", name="scripted", exact=True).check()
    card = page.get_by_role("region", name="scripted", exact=True)
    expect(card).to_contain_text("a rewrite, with 1 new word", timeout=90_000)
    page.get_by_role("slider").press("End")
    expect(card).to_contain_text("missed the length")
    assert ["about" in prompt for prompt in model.prompts] == [False, True]
    card.get_by_role("button", name="council, ").hover()
    expect(page.locator("#why")).to_contain_text("gives no reasons")
    assert_accessible(page)
