"""Bring the site's database up to date, safely, before anything uses it."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal
from filelock import FileLock

from compressor.errors import TerselyError
from compressor.version import __version__

from .models import Membership, Project, Role

DEFAULT_PROJECT = "default"
# Earlier releases installed these, and a migration drops their tables.
RETIRED_APPS = ("django_q",)
# Sent before a database that is in use gets migrated.
before_upgrade = Signal()


def applied_migrations(executor: MigrationExecutor) -> set[tuple[str, str]]:
    return {(app, name) for app, name in executor.loader.applied_migrations if app not in RETIRED_APPS}


def refuse_newer_database(executor: MigrationExecutor) -> None:
    unknown = sorted(applied_migrations(executor) - set(executor.loader.disk_migrations))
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
        return _default_project()
    if project := Project.objects.filter(slug=slug).first():
        return project
    known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or DEFAULT_PROJECT
    raise TerselyError(f"There is no project {slug!r}. The projects are: {known}.")


def _default_project() -> Project:
    """Made when it is first needed. If it is needed again after being deleted, the site's first owner gets it."""
    if project := Project.objects.filter(slug=DEFAULT_PROJECT).first():
        return project
    with transaction.atomic():
        project, is_new = Project.objects.get_or_create(slug=DEFAULT_PROJECT, defaults={"name": "My project"})
        if is_new and (first := Membership.objects.filter(role=Role.OWNER).order_by("user").first()):
            project.memberships.create(user=first.user, role=Role.OWNER)
    return project
