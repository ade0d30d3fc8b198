from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

WCAG_22_AA = {"runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}}

expect.set_options(timeout=20_000)


def assert_accessible(page):
    """The page breaks no WCAG 2.2 AA rule that axe-core can check, and does not scroll sideways."""
    violations = Axe().run(page, options=WCAG_22_AA).response["violations"]
    assert [(rule["id"], node["html"]) for rule in violations for node in rule["nodes"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
