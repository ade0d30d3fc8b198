"""Things go wrong in mid-study, and nothing that was acknowledged may be lost."""

import json
import random
import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from urllib.request import Request, urlopen

from tests.processes import Site

from .crowd import Crowd, persist
from .stage import Stage, report_crowd, report_losses, researcher_cookie

KILLS = 20
SMALL_DISK_BYTES = 256 * 2**20
START_WORK = """
import json
from django.urls import reverse
from evaluation.annotation.team import start_annotation
from evaluation.corpora.running import Recipe, start_run
corpus, user = Corpus.objects.get(), User.objects.get()
start_annotation(corpus, [user], by=user)
for number in range(40):
    start_run(corpus, Recipe(system="sig"), name=f"again {number}")
print(json.dumps({s.pk: reverse("annotation:save", args=["default", corpus.pk, s.pk]) for s in corpus.sentences.all()}))
"""
STORED_GOLD = """
import json, time
deadline = time.monotonic() + 300
while Job.objects.filter(finished=None).exists() and time.monotonic() < deadline:
    time.sleep(0.5)
runs = Run.objects.filter(name__startswith="again")
whole = sum(run.published and run.outputs.count() == 40 for run in runs)
print(json.dumps([list(Revision.objects.values_list("gold__sentence", "edit", "kept")), whole, len(runs)]))
"""


def annotate(url: str, cookie: str, paths: dict[str, str], stop: Event) -> list[tuple[int, int, list[int]]]:
    """Save random deletions until told to stop, and return those that were acknowledged."""
    token, chance, revisions, saved = "x" * 32, random.Random(1), Counter[str](), []
    headers = {"Cookie": f"{cookie}; tersely_csrf={token}", "X-CSRFToken": token, "Content-Type": "application/json"}
    while not stop.wait(0.05):
        sentence, edit, kept = chance.choice(list(paths)), len(saved) + 1, sorted(chance.sample(range(10), 5))
        body = {"tab": "benchmark", "edit": edit, "base": revisions[sentence], "status": "done", "kept": kept}
        request = Request(url + paths[sentence], json.dumps(body).encode(), headers)
        revisions[sentence] = persist(lambda request=request: json.load(urlopen(request)), Counter())["revision"]
        saved.append((int(sentence), edit, kept))
    return saved


def kills(stage: Stage) -> None:
    site, path = stage.demo_site()
    paths, chance, stop = json.loads(site.python(START_WORK)), random.Random(0), Event()
    with site.serving() as server, ThreadPoolExecutor() as pool:
        annotator = pool.submit(annotate, server.url, researcher_cookie(site), paths, stop)
        try:
            with Crowd(server.url + path, 100, 1.5) as crowd:
                for _ in range(KILLS):
                    time.sleep(chance.uniform(0.2, 3))
                    server.kill()
                    server.start()
                print(f"  volunteers still rating at kill {KILLS}: {sum(bool(v.trial) for v in crowd.volunteers)}")
        finally:
            stop.set()
        saved = annotator.result()
        revisions, whole, runs = json.loads(site.python(STORED_GOLD))
    report_crowd(site, crowd)
    copies = Counter(revisions.count(list(edit)) for edit in saved)
    print(f"  {len(saved):,} gold edits acknowledged: {copies[1]:,} stored once, {copies[0]} lost")
    print(f"  {whole} of {runs} system runs are whole")


def full_disk(stage: Stage) -> None:
    disk = stage.options.small_disk
    if stage.postgres or not disk or shutil.disk_usage(disk).total > SMALL_DISK_BYTES:
        raise SystemExit(
            "This trial runs on SQLite, and fills the file system of under 256 MB that --small-disk names."
        )
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        site, path = stage.demo_site(Path(folder, "home"))
        filler = Path(folder, "filler")
        with site.serving() as server, Crowd(server.url + path, 56, 1) as crowd:
            time.sleep(2)
            with suppress(OSError):
                filler.write_bytes(bytes(SMALL_DISK_BYTES))
            time.sleep(20)
            filler.unlink()
        report_crowd(site, crowd)


def database_restart(stage: Stage) -> None:
    assert stage.postgres
    site, path = stage.demo_site()
    with site.serving() as server, Crowd(server.url + path, 56, 1) as crowd:
        for _ in range(2):
            time.sleep(10)
            stage.postgres.crash()
            time.sleep(3)
            stage.postgres.start()
    report_crowd(site, crowd)


def backup_under_load(stage: Stage) -> None:
    site, path = stage.demo_site()
    with site.serving() as server, Crowd(server.url + path, 200, 3) as crowd:
        time.sleep(40)
        before, started = crowd.acknowledged(), time.perf_counter()
        site.run("backup", stage.folder / "site.zip")
        print(f"  during the backup: {crowd.summary(started)}")
    restored = Site(stage.folder / "restored")
    restored.run("restore", stage.folder / "site.zip")
    print("  in the restored site, of the scores acknowledged before the backup began:")
    report_losses(restored, before)
    torn = restored.python("print(sum(r.done != r.ratings.count() for r in Rater.objects.all()))")
    print(f"  raters whose progress and scores disagree: {torn}")
