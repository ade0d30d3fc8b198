"""Bring the site's database up to date, safely, before anything uses it."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal
from filelock import FileLock

from compressor.errors import TerselyError
from compressor.version import __version__

from .models import Project

DEFAULT_PROJECT = "default"
# Sent before a database that is in use gets migrated.
before_upgrade = Signal()


def refuse_newer_database(executor: MigrationExecutor) -> None:
    unknown = sorted(set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations))
    if unknown:
        raise TerselyError(
            f"The database was written by a newer Tersely than this one ({__version__}): it has the migration "
            f"{'.'.join(unknown[-1])}. Upgrade Tersely."
        )


def prepare_database() -> None:
    with FileLock(settings.TERSELY_HOME / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
        except DatabaseError as error:
            raise TerselyError(f"Cannot open the database: {str(error).splitlines()[0]}") from error
        refuse_newer_database(executor)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if executor.loader.applied_migrations:
            before_upgrade.send(None)
            print("Upgrading the database.", file=sys.stderr)
        call_command("migrate", verbosity=0, interactive=False)


def find_project(slug: str = DEFAULT_PROJECT) -> Project:
    if slug == DEFAULT_PROJECT:
        return Project.objects.get_or_create(slug=slug, defaults={"name": "My project"})[0]
    if project := Project.objects.filter(slug=slug).first():
        return project
    known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or DEFAULT_PROJECT
    raise TerselyError(f"There is no project {slug!r}. The projects are: {known}.")
