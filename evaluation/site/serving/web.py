"""gunicorn, on a socket that `tersely serve` has opened: `python -m evaluation.site.serving.web FD PROCESSES`."""

import gc
import sys
from typing import Any

from gunicorn.app.base import BaseApplication

from .supervisor import stop_with_supervisor

THREADS = 8


class WebServer(BaseApplication):
    def __init__(self, descriptor: int, processes: int) -> None:
        self.options = {
            "bind": f"fd://{descriptor}",
            "workers": processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "graceful_timeout": 10,
            "keepalive": 30,
            # gunicorn's warnings name the client's address.
            "loglevel": "error",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name in self.options.keys() & self.cfg.settings.keys():
            self.cfg.set(name, self.options[name])

    def load(self) -> Any:
        from django.urls import reverse

        from evaluation.site.wsgi import application

        reverse("home")  # imports every view now, once, and not during somebody's first request
        gc.freeze()  # or each full collection would walk all of that, in the middle of a request
        return application


if __name__ == "__main__":
    stop_with_supervisor()
    WebServer(int(sys.argv[1]), int(sys.argv[2])).run()
