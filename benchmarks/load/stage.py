"""A throwaway site with the demo study, and what the trials ask of its database."""

import json
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.postgres import Postgres
from tests.processes import Site

from .crowd import Crowd

STORED_SCORES = """
import json
rows = Rating.objects.filter(rater__study__simulated=False).values_list("rater__secret", "position", "score")
print(json.dumps(list(rows)))
"""
FINISHED = """
raters = Rater.objects.filter(study__simulated=False, status="complete")
print(*(raters.filter(list_number=number).count() for number in (1, 2, 3, 4)))
"""
SESSION = """
from django.test import Client
client = Client()
client.force_login(User.objects.get())
print(client.cookies.output(attrs=[], header="").strip())
"""


@dataclass
class Stage:
    folder: Path
    postgres: Postgres | None
    options: Namespace

    def demo_site(self, home: Path | None = None) -> tuple[Site, str]:
        """The site, and the path of its open study."""
        site = Site(home or self.folder / "home", self.postgres and self.postgres.url)
        return site, json.loads(site.run("demo", "--format=json"))["study_path"]


def researcher_cookie(site: Site) -> str:
    return site.python(SESSION)


def finished_by_list(site: Site) -> str:
    return site.python(FINISHED)


def report_losses(site: Site, acknowledged: set[tuple[str, int, int]]) -> None:
    stored = [tuple(row) for row in json.loads(site.python(STORED_SCORES))]
    twice = sum(count > 1 for count in Counter(row[:2] for row in stored).values())
    print(f"  {len(acknowledged):,} scores acknowledged: {len(acknowledged - set(stored))} lost, {twice} stored twice")


def report_crowd(site: Site, crowd: Crowd) -> None:
    print(f"  {crowd.summary()}")
    print(f"  finished raters by list: {finished_by_list(site)}")
    report_losses(site, crowd.acknowledged())
