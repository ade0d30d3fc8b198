import pytest
from django.urls import reverse

from tests.evaluation.study.results.studies import make_rated_study


@pytest.fixture
def plan(researcher_client, project):
    def plan(**query):
        return researcher_client.get(
            reverse("study:planner", args=[project.slug]), {"raters": 9, "sentences": 12, **query}
        )

    return plan


def test_a_link_may_give_only_the_sizes(plan):
    assert "With 9 raters and 12 sentences, the chance of detecting a difference of 0.50" in plan(systems=3).text


def test_a_pilot_is_fitted_and_then_replaces_the_assumptions(plan, project, run_jobs):
    pilot = make_rated_study(project)
    assert plan(pilot=pilot.pk).context["job"].is_active
    run_jobs()
    response = plan(pilot=pilot.pk, rater=4.5)
    assert response.context["population"].rater != 4.5
    assert "whose ratings are simulated" in response.text


def test_a_pilot_without_enough_raters_is_refused(plan, project):
    assert "cannot be a pilot yet. A test needs" in plan(pilot=make_rated_study(project, raters=1).pk).text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"difference": 9}, "must be below"),
        ({"difference": "nan"}, "Enter a number"),
        ({"raters": 2000}, "simulates up to"),
        ({"systems": 1}, "greater than or equal to 2"),
    ],
)
def test_bad_assumptions_get_a_message(plan, query, message):
    assert message in plan(**query).text
