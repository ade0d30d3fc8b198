"""Simulated volunteers, a thread each, who time every request and try again when one fails."""

import random
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from typing import Any

import numpy as np

from tests.volunteer import ReplyError, Volunteer

PATIENCE_SECONDS = 120


def persist(step: Callable[[], Any], errors: Counter[str]) -> Any:
    """Repeat a step until it works, as a person would who is told to try again."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return step()
        except (ReplyError, OSError, HTTPException) as error:
            errors[str(error)[:60] if isinstance(error, ReplyError) else "no connection"] += 1
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


class TimedVolunteer(Volunteer):
    def __init__(self, link: str, timings: list[tuple[float, float]]) -> None:
        super().__init__(link)
        self.timings = timings

    def request(self, *args: Any, **kwargs: Any) -> str:
        started = time.perf_counter()
        try:
            return super().request(*args, **kwargs)
        finally:
            self.timings.append((started, time.perf_counter() - started))


class Crowd:
    """Everybody arrives within one `pace`, then takes a trial every `pace` seconds. Leaving the block waits."""

    def __init__(self, link: str, size: int, pace: float) -> None:
        self.pace = pace
        self.timings: list[tuple[float, float]] = []
        self.errors: Counter[str] = Counter()
        self.volunteers = [TimedVolunteer(link, self.timings) for _ in range(size)]

    def __enter__(self) -> "Crowd":
        self._pool = ThreadPoolExecutor(len(self.volunteers))
        self._visits = [self._pool.submit(self._visit, seed, each) for seed, each in enumerate(self.volunteers)]
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown()
        for visit in self._visits:
            visit.result()

    def _visit(self, seed: int, volunteer: Volunteer) -> None:
        chance = random.Random(seed)
        time.sleep(chance.uniform(0, self.pace))
        persist(volunteer.join, self.errors)
        due = time.monotonic()
        while volunteer.trial:
            score = chance.randint(1, 5)
            for step in (volunteer.reveal, lambda score=score: volunteer.score(score)):
                # On a fixed schedule, so that a slow answer does not lighten the load.
                due += self.pace / 2
                time.sleep(max(0.0, due - time.monotonic()))
                errors_before = self.errors.total()
                persist(step, self.errors)
                if self.errors.total() > errors_before:
                    due = time.monotonic()  # nobody hurries to make up for an outage
        volunteer.close()

    def acknowledged(self) -> set[tuple[str, int, int]]:
        """(rater's secret, position, score) for each score that the server has confirmed so far."""
        return {
            (volunteer.cookie.partition("=")[2], position, scores["overall"])
            for volunteer in self.volunteers
            for position, scores in volunteer.acknowledged.copy().items()
        }

    def summary(self, since: float = 0, until: float = float("inf")) -> str:
        milliseconds = [1000 * seconds for started, seconds in self.timings if since <= started <= until]
        median, p95, p99 = np.percentile(milliseconds, [50, 95, 99])
        times = f"median {median:.0f} ms, p95 {p95:.0f} ms, p99 {p99:.0f} ms"
        return f"{len(milliseconds):,} requests: {times}; errors: {dict(self.errors) or 'none'}"


def trials_a_second(visit: Callable[[], int], clients: int = 4, visits: int = 20) -> float:
    """With no pauses. `visit` takes a whole study and returns its number of trials."""
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        trials = sum(pool.map(lambda _: visit(), range(visits)))
    return trials / (time.perf_counter() - started)


def take_study(link: str) -> int:
    volunteer = Volunteer(link)
    volunteer.join()
    volunteer.rate()
    volunteer.close()
    return len(volunteer.acknowledged)
