"""Run the real `tersely` command, and its real server, on a site of their own."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.request import urlopen

import psutil


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    """Poll until the condition gives something true, and return that. A refused connection counts as not yet."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise TimeoutError(f"still false after {seconds} s")


class Site:
    def __init__(self, home, database_url=None, program=None, **variables):
        self.home = Path(home)
        self.program = program or Path(sys.executable).with_name("tersely")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DATABASE_URL", "DJANGO_"))}
        self.environment = inherited | {"TERSELY_HOME": str(home)} | variables
        if database_url:
            self.environment["DATABASE_URL"] = database_url

    def attempt(self, *arguments, **options):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=900, **options)

    def start(self, *arguments):
        command = [self.program, *map(str, arguments)]
        # Under nohup, the command would inherit a deafness to SIGHUP.
        hear = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
        return subprocess.Popen(command, env=self.environment, stderr=subprocess.PIPE, text=True, preexec_fn=hear)

    def run(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def python(self, code):
        """Run code with the site's models in scope, and return what it prints."""
        return self.run("shell", "--verbosity=0", "--command", code).strip()

    @contextmanager
    def serving(self, *arguments, port=None):
        server = Server(self, port or free_port(), arguments)
        try:
            server.start()
            yield server
        finally:
            server.kill()


class Server:
    def __init__(self, site, port, arguments):
        self.site, self.port, self.arguments = site, port, arguments
        self.url = f"http://127.0.0.1:{port}"
        self.log = site.home.with_name(f"{site.home.name}-server.log")

    def start(self):
        with self.log.open("a") as log:
            command = [self.site.program, "serve", f"--port={self.port}", *self.arguments]
            self.process = subprocess.Popen(
                command, env=self.site.environment, stdout=log, stderr=log, start_new_session=True, cwd=self.log.parent
            )
        wait_until(self.is_healthy)

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        with urlopen(f"{self.url}/health", timeout=60) as response:
            return response.status == 200

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def job_workers(self):
        with suppress(psutil.Error):
            return [child for child in self.descendants() if child.cmdline()[-1:] == ["worker"]]
        return []

    def kill(self):
        """SIGKILL the server and all its workers at once, and wait until the port is free."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_until(lambda: socket.create_server(("127.0.0.1", self.port)).close() or True)
