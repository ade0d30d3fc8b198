from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from compressor.management.base import Command as BaseCommand
from evaluation.site.backups.restoring import restore_backup


class Command(BaseCommand):
    help = "Restore a backup into this site's database, SQLite or PostgreSQL, whichever it was made from."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="replace a site in use, after backing it up")

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        if kept := restore_backup(file, replace=replace):
            self.stdout.write(f"What was here before is kept in {kept}.")
        self.stdout.write(f"Restored {file} into {settings.TERSELY_HOME}.")
