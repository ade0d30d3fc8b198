import json
from typing import Any

from django.core.management.base import CommandParser

from evaluation.projects.commands import SiteCommand, add_project_option
from evaluation.projects.database import find_project
from evaluation.site.demo import CORPUS_NAME, DEFAULT_TASK, PRESET_OF_TASK, study_names
from evaluation.site.demo.loading import load_demo, was_loaded
from evaluation.site.first_account import first_account


class Command(SiteCommand):
    help = "Load 40 invented news sentences with model-labelled gold, system outputs and two studies. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--task", choices=list(PRESET_OF_TASK), default=DEFAULT_TASK, help="of the two studies")
        parser.add_argument("--format", choices=["text", "json"], default="text")
        parser.add_argument("--once", action="store_true", help="do nothing if it was ever loaded, even if deleted")
        add_project_option(parser)

    def handle(self, format: str, once: bool, task: str = DEFAULT_TASK, **options: Any) -> None:
        first_account()
        project = find_project(options["project"])
        if once and was_loaded(project):
            return
        study = load_demo(project, task)
        if format == "json":
            names = {"corpus": CORPUS_NAME, "study": study.name, "simulated_study": study_names(task)[1]}
            self.stdout.write(json.dumps(names | {"study_path": study.volunteer_path}))
        else:
            self.stdout.write(f"The demo is loaded. Its study is at {study.volunteer_path} on the site.")
