import json
from pathlib import Path

import pytest

from evaluation.site.backups.restoring import restore_backup

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder that make.py filled for a release."""
    return request.param


@pytest.fixture
def restored(release, transactional_db, settings, tmp_path):
    """The release's site, on the database under test. It gives the secrets that the site's users hold."""
    settings.TERSELY_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    restore_backup(release / "site.zip", replace=False)
    settings.SECRET_KEY = (tmp_path / "secret_key").read_text()
    return json.loads((release / "site.json").read_text())
