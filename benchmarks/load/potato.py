"""Trials a second with no pauses, against the annotation tool Potato on the same 40 five-point items."""

import json
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from uuid import uuid4

import requests

from tests.processes import free_port, wait_until

from .crowd import take_study, trials_a_second
from .stage import Stage

ITEMS = """
import json
for cell in Stimulus.objects.filter(study__simulated=False, list_number=1):
    print(json.dumps({"id": str(cell.pk), "text": f"{cell.original} / {cell.compression}"}))
"""
SCALE = {"annotation_type": "likert", "name": "score", "description": "Score", "size": 5}
CONFIG = {
    "annotation_task_name": "Ratings",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "assignment_strategy": "fixed_order",
    "annotation_schemes": [SCALE | {"min_label": "Bad", "max_label": "Good"}],
}


@contextmanager
def serving_potato(program: Path, folder: Path, items: str) -> Iterator[str]:
    folder.mkdir()
    (folder / "items.jsonl").write_text(items)
    (folder / "config.yaml").write_text(json.dumps(CONFIG))
    port = free_port()
    command = [program, "start", "config.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            wait_until(lambda: requests.get(f"http://127.0.0.1:{port}/", timeout=60).ok)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def take_potato_study(url: str, ids: list[str]) -> int:
    """Two requests a trial, as for Tersely: save the score, and get the next item. Its page makes more than these."""
    with requests.Session() as browser:
        browser.post(f"{url}/register", {"email": uuid4().hex, "pass": uuid4().hex}).raise_for_status()
        for item in ids:
            answer = {"instance_id": item, "annotations": {"score:4": "4"}, "span_annotations": []}
            reply = browser.post(f"{url}/updateinstance", json=answer).json()
            assert reply["status"] == "success", reply
            browser.post(f"{url}/annotate", json={"action": "next_instance", "instance_id": item}).raise_for_status()
    return len(ids)


def compare(stage: Stage) -> None:
    if not stage.options.potato:
        raise SystemExit("Install potato-annotation in a virtual environment, and name its `potato` with --potato.")
    site, path = stage.demo_site()
    items = site.python(ITEMS)
    ids = [json.loads(line)["id"] for line in items.splitlines()]
    with site.serving() as server, serving_potato(stage.options.potato, stage.folder / "potato", items) as url:
        visits = partial(take_study, server.url + path), partial(take_potato_study, url, ids)
        rounds = [[trials_a_second(visit, visits=8) for visit in visits] for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"  trials a second with four clients: Tersely {ours:.0f}, Potato {theirs:.0f}: {ours / theirs:.1f} times")
