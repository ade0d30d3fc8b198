"""A throwaway PostgreSQL server. `python -m tests.postgres COMMAND...` runs a command with DATABASE_URL set to one."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.processes import free_port


def find_programs():
    on_path = shutil.which("initdb")
    folders = [Path(on_path).parent] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not folders:
        raise SystemExit("PostgreSQL's server is not installed. Debian: sudo apt install postgresql")
    return folders[-1]


class Postgres:
    def __init__(self, *, durable=False):
        self.programs, self.port = find_programs(), free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.folder = Path(tempfile.mkdtemp(prefix="tersely-postgres-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync={'on' if durable else 'off'}"

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--log", self.folder / "log", "--options", self.options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    with Postgres() as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": server.url}))
