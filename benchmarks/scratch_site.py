"""A throwaway site in this process, and the cost of one request to it."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import django


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    queries: int


@contextmanager
def scratch_site() -> Iterator[Any]:
    """The real settings on an empty SQLite database. Gives the default project; import models only inside."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TERSELY_HOME=folder, DJANGO_SETTINGS_MODULE="evaluation.site.settings")
        for name in ("DATABASE_URL", "TERSELY_URL"):
            os.environ.pop(name, None)
        django.setup()
        from evaluation.projects.database import find_project, prepare_database

        prepare_database()
        yield find_project()


def cost_of(send: Callable[..., Any], url: str, *arguments: Any, **options: Any) -> Cost:
    """Time a test client's `get` or `post`, which runs all the middleware but no network."""
    from django.db import connection

    queries = []
    with connection.execute_wrapper(lambda execute, *call: queries.append(call[0]) or execute(*call)):
        wall, cpu = time.perf_counter(), time.process_time()
        response = send(url, *arguments, **options)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if response.status_code != 200:
        raise SystemExit(f"{url} answered {response.status_code}.")
    return Cost(1000 * wall, 1000 * cpu, len(queries))
