import os
from typing import Any

from evaluation.projects.commands import SiteCommand
from evaluation.projects.jobs.worker import work
from evaluation.site.serving.supervisor import stop_with_supervisor
from evaluation.site.stopping import asked_to_stop


class Command(SiteCommand):
    help = "Run one more job worker, on any host that shares the database and TERSELY_HOME."
    is_server = True

    def handle(self, **options: Any) -> None:
        # Volunteers come first: a worker takes one core, and only when the web server leaves it free.
        os.nice(10)
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        stop_with_supervisor()
        work(asked_to_stop)
