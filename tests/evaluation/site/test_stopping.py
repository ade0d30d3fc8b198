"""Commands that are stopped, or may not write, leave nothing behind and print no traceback."""

import os
import signal
import subprocess
import sys

import pytest

from tests.processes import Site, wait_until

LEFT = "print(Corpus.objects.count(), Upload.objects.count(), *Job.objects.values_list('status', flat=True))"


def test_sigterm_in_an_import_leaves_no_hidden_corpus_or_job(site, tmp_path):
    (tmp_path / "long.txt").write_text("".join(f"Sentence {number} is here.\n" for number in range(100_000)))
    with site.start("import", tmp_path / "long.txt", "--name", "Long") as process:
        wait_until(lambda: any((site.home / "locks").iterdir()))
        process.send_signal(signal.SIGTERM)
        assert process.communicate()[1] == ""
    assert process.returncode == 128 + signal.SIGTERM
    assert site.python(LEFT) == "0 0 cancelled"


IN_A_FINALIZER = """
import signal, weakref
from evaluation.site.stopping import stopping_cleanly

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with stopping_cleanly():
    try:
        weakref.finalize(set(), {})
        print("went on")
    except KeyboardInterrupt:
        print("cleared up")
"""


def finalize_with(call):
    return subprocess.run([sys.executable, "-c", IN_A_FINALIZER.format(call)], capture_output=True, text=True)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_that_lands_in_a_finalizer_still_stops_the_command(name):
    result = finalize_with(f"signal.raise_signal, signal.{name}")
    assert (result.stdout, result.stderr) == ("cleared up\n", "")


def test_another_error_in_a_finalizer_is_reported_and_stops_nothing():
    result = finalize_with("int, 'x'")
    assert result.stdout == "went on\n"
    assert "ValueError" in result.stderr


def test_sighup_in_a_restore_leaves_no_scratch_copy(tmp_path):
    site = Site(tmp_path / "home")
    os.mkfifo(tmp_path / "slow.zip")
    with site.start("restore", tmp_path / "slow.zip") as process:
        wait_until(lambda: any(site.home.glob(".restore-*")))
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 128 + signal.SIGHUP
    assert not any(site.home.glob(".restore-*"))


@pytest.mark.parametrize(
    ("locked", "cause"),
    [
        ("home", "may not read and write it"),
        ("home/secret_key", "secret_key: Permission denied"),
        ("home/tersely.sqlite3", "Cannot open the database"),
        ("copies", "may not write in the folder"),
    ],
)
def test_a_lack_of_permission_gets_one_line(empty_site, locked, cause):
    # Root would ignore the permissions, so it gives that power up.
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    folder = empty_site.home.parent
    (folder / locked).chmod(0o100)
    command = [*prefix, empty_site.program, "backup", folder / "copies/site.zip"]
    result = subprocess.run(command, env=empty_site.environment, capture_output=True, text=True)
    (folder / locked).chmod(0o700)
    (line,) = result.stderr.splitlines()
    assert cause in line


@pytest.fixture(scope="module")
def empty_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    (folder / "copies").mkdir()
    site = Site(folder / "home")
    site.run("signin")
    return site
