import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.evaluation.study.results.studies import make_rated_study


@pytest.mark.parametrize(("phone", "scheme"), [(False, "light"), (True, "dark")])
def test_a_researcher_reads_the_finding_and_goes_down_to_a_sentence(
    open_page, worker, project, researcher, phone, scheme
):
    study = make_rated_study(project)
    page = open_page(researcher, phone=phone, color_scheme=scheme)
    page.goto(reverse("study:results", args=[project.slug, study.pk]))
    expect(page.locator("#finding")).to_contain_text("F(2, 10)")
    page.wait_for_load_state()
    plots = page.locator("figure img").evaluate_all(
        "plots => plots.map(plot => [plot.naturalWidth > 0, plot.currentSrc])"
    )
    assert [(drawn, "narrow=1&dark=1" in source) for drawn, source in plots] == [(True, phone)] * 3
    assert_accessible(page)

    page.get_by_role("link", name="report number 0").click()
    expect(page.get_by_text("Identical to the output of gold")).to_be_visible()
    assert_accessible(page)

    page.goto(reverse("study:planner", args=[project.slug], query={"raters": 8, "sentences": 8}))
    page.get_by_label("Raters", exact=True).fill("12")
    page.get_by_role("button", name="Simulate").click()
    expect(page.locator("#advice")).to_contain_text("With 12 raters and 8 sentences")
    assert_accessible(page)
