import signal
import socket
from pathlib import Path

import psutil

from tests.processes import wait_until

ROOT = Path(__file__).parents[3]
HANG = """from evaluation.projects.database import find_project
from evaluation.projects.jobs import start_job
from tests.evaluation.projects.sample_jobs import hang_the_first_time
start_job(find_project(), hang_the_first_time, title='Hang')"""


def have_ended(processes):
    return all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in processes)


def test_it_serves_without_the_engine_and_stops_cleanly(site):
    with site.serving("--job-workers=1") as server:
        children = wait_until(lambda: len(server.descendants()) >= 4 and server.descendants())
        libraries = " ".join(region.path for child in children for region in child.memory_maps())
        assert "sqlite" in libraries
        assert not any(name in libraries for name in ("/spacy/", "kenlm", "/matplotlib/", "/scipy/"))
        assert "The site is running" in site.attempt("restore", "any.zip").stderr

        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        assert wait_until(lambda: have_ended(children))
    assert "/sign-in/1-" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()


def test_a_killed_worker_is_restarted_and_its_job_taken_up_again(site):
    site.environment["PYTHONPATH"] = str(ROOT)
    with site.serving("--job-workers=1", "--web-workers=1") as server:
        site.python(HANG)
        wait_until((site.home / "started").exists)
        server.job_workers()[0].kill()
        assert wait_until((site.home / "finished").exists)

        children = server.descendants()
        server.process.kill()
        assert wait_until(lambda: have_ended(children))


def test_a_worker_that_is_stopped_in_a_step_ends_and_leaves_it_to_the_next(site):
    site.environment["PYTHONPATH"] = str(ROOT)
    site.run("migrate")
    site.python(HANG)
    for trace in ("started", "finished"):
        with site.start("worker") as worker:
            wait_until((site.home / trace).exists)
            worker.terminate()
            assert worker.communicate()[1] == ""
        assert worker.returncode == 128 + signal.SIGTERM


def test_it_says_when_the_port_is_taken(site):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        result = site.attempt("serve", "--port", port)
    assert result.returncode == 1
    assert result.stderr == f"Error: Port {port} is taken. Stop what uses it, or choose another with --port.\n"
