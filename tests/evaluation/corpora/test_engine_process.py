import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import psutil
import pytest

from evaluation.corpora.tryit.process import MAX_REQUESTS, Busy, EngineProcess, TooSlow
from evaluation.corpora.tryit.questions import make_question
from tests.processes import wait_until

QUESTION = make_question({"text": "The old bridge was finally closed on Monday.", "system": "lm"}, [])


@pytest.fixture(scope="module")
def engine():
    process = EngineProcess(answer_seconds=120, start_seconds=120)
    yield process
    process.stop()


def test_it_runs_at_low_priority_and_comes_back_after_a_kill(engine):
    assert engine.child is None
    answer = engine.ask(QUESTION)
    assert psutil.Process(engine.child.pid).nice() >= 10
    engine.child.kill()
    assert engine.ask(QUESTION) == answer


def test_requests_beyond_the_cap_are_told_at_once_that_it_is_busy(engine):
    engine.ask(QUESTION)
    child = psutil.Process(engine.child.pid)
    child.suspend()
    with ThreadPoolExecutor(MAX_REQUESTS + 1) as pool:
        requests = [pool.submit(engine.ask, QUESTION) for _ in range(MAX_REQUESTS + 1)]
        first = next(as_completed(requests))
        child.resume()
    assert isinstance(first.exception(), Busy)
    assert sum(request.exception() is None for request in requests) == MAX_REQUESTS


def test_an_answer_past_the_time_limit_stops_the_child():
    hurried = EngineProcess(answer_seconds=0.01, start_seconds=0)
    with pytest.raises(TooSlow, match="less text"):
        hurried.ask(QUESTION)
    assert hurried.child is None


def test_the_web_worker_loads_no_model_and_its_child_dies_with_it():
    code = f"""
import sys, django, django.urls
django.setup()
django.urls.reverse("home")
from evaluation.corpora.tryit.process import engine
engine.ask({QUESTION!r})
print(engine.child.pid, *sorted({{"spacy", "compressor.engine", "scipy", "matplotlib"}} & set(sys.modules)), flush=True)
input()
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as worker:
        pid, *loaded = worker.stdout.readline().split()
        child = psutil.Process(int(pid))
        worker.kill()
    assert loaded == []
    assert wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
