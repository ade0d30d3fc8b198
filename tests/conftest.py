from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--shared-data", type=Path, help="folder of the public corpora, for the extra tests")


@pytest.fixture(scope="session")
def shared_data(request):
    folder = request.config.getoption("--shared-data")
    if folder is None:
        pytest.skip("needs --shared-data")
    return folder
