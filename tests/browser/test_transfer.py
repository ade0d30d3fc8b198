from django.urls import reverse
from playwright.sync_api import expect

from compressor.formats import read_records, read_table, zip_chunks
from tests.browser.checks import assert_accessible
from tests.factories import make_corpus, make_gold

SHEET = (
    "Stories for the pilot;;\n\nNr;Satz;Kurz\n"
    "1;Heavy rain flooded the café by the old square on Friday.;Rain flooded the café.\n"
    "2;The mayor praised the crews who worked all night.;The mayor thanked the crews.\n"
)


def choose_file(page, name, data):
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name="Preview").click()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def test_a_researcher_corrects_a_guess_imports_and_exports(open_page, worker, project, researcher):
    page = open_page(researcher)
    page.goto(reverse("corpora:import", args=[project.slug]))
    assert_accessible(page)
    choose_file(page, "pilot.csv", SHEET.encode("cp1252"))
    expect(page.get_by_text("1 compression is no deletion")).to_be_visible()
    expect(page.locator("del").first).to_have_text("Heavy")
    assert len({line.bounding_box()["x"] for line in page.locator("article .sentence").all()}) == 1
    page.get_by_label("Column of ids").select_option("Nr")
    page.get_by_label("Name of the corpus").press("Enter")
    expect(page.locator("article header").first).not_to_contain_text("also Nr")
    assert_accessible(page)

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="The corpus is imported")).to_be_visible()
    assert_accessible(page)
    [problem] = read_table(downloaded(page, page.get_by_role("link", name="Download as CSV")))
    assert (problem.cells["line"], problem.cells["word"]) == ("5", "thanked")

    page.get_by_role("link", name="Splits").click()
    assert_accessible(page)
    page.get_by_role("link", name="Export").click()
    page.get_by_label("Excel").check()
    assert_accessible(page)
    first, _ = read_records(downloaded(page, page.get_by_role("button", name="Download")))
    assert first.compressions == ["Rain flooded the café."]


def test_sentences_are_mended_and_outputs_imported_on_a_phone(open_page, worker, project, researcher):
    corpus = make_corpus(project, ["By Ann Lee It rained all day .", "We stayed in ."])
    make_gold(corpus, lambda sentence: [3])
    page = open_page(researcher, phone=True, color_scheme="dark")
    page.goto(reverse("corpora:detail", args=[project.slug, corpus.pk]))
    page.get_by_role("link", name="Split, merge or exclude").first.tap()
    page.get_by_role("button", name="Split before It").tap()
    expect(page.get_by_role("status")).to_contain_text("Split in two")
    page.get_by_text("Gold that was set aside").tap()
    assert_accessible(page)
    page.get_by_role("button", name="Exclude").tap()
    expect(page.get_by_role("button", name="Include it again")).to_be_visible()

    page.goto(reverse("corpora:import_outputs", args=[project.slug, corpus.pk]))
    assert_accessible(page)
    choose_file(page, "llm.txt", b"It rained.\nWe stayed.\n")
    page.get_by_label("Prompt").fill("Shorten this.")
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).tap()
    expect(page.get_by_text("Shorten this.")).to_be_visible()
    assert [output.kept for output in corpus.runs.get().outputs.order_by("sentence__position")] == [
        [0, 1, 4],
        [0, 1, 3],
    ]


def test_on_a_phone_the_files_left_out_are_named_above_the_import_button(open_page, project, researcher):
    page = open_page(researcher, phone=True)
    page.goto(reverse("corpora:import", args=[project.slug]))
    files = {"train.src": b"It rained all day.", "train.tgt": b"It rained.", "system.out": b"Rained."}
    choose_file(page, "data.zip", b"".join(zip_chunks((name, [text]) for name, text in files.items())))
    notice, button = page.get_by_text("Left out: system.out"), page.get_by_role("button", name="Import", exact=True)
    assert notice.bounding_box()["y"] < button.bounding_box()["y"]
    assert_accessible(page)
