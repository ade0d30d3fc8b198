from pathlib import Path

import pytest

from evaluation.projects.jobs.worker import work_once
from evaluation.projects.models import Role
from tests.factories import make_member, make_project

pytest.register_assert_rewrite("tests.browser.checks")


def pytest_addoption(parser):
    parser.addoption("--shared-data", type=Path, help="folder of the public corpora, for the extra tests")
    parser.addoption("--database-only", action="store_true", help="run only the tests that use the database")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
    if config.getoption("--database-only"):
        fixtures = {"db", "transactional_db", "database_url"}
        items[:] = [item for item in items if fixtures & set(item.fixturenames) or item.get_closest_marker("django_db")]


@pytest.fixture(scope="session")
def shared_data(request):
    folder = request.config.getoption("--shared-data")
    if folder is None:
        pytest.skip("needs --shared-data")
    return folder


@pytest.fixture
def project(db):
    return make_project("lab")


@pytest.fixture
def researcher(project):
    return make_member(project, Role.RESEARCHER, "researcher")


@pytest.fixture
def annotator(project):
    return make_member(project, Role.ANNOTATOR, "annotator")


@pytest.fixture
def researcher_client(client, researcher):
    client.force_login(researcher)
    return client


@pytest.fixture
def run_jobs(db):
    """Call it to do what a worker would, until the queue is empty."""

    def drain():
        while work_once():
            pass

    return drain
