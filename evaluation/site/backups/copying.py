"""Copy a whole database between SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, router, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.db.utils import ConnectionHandler

from evaluation.projects.database import applied_migrations

BATCH_ROWS = 2000


class _QueueMigrations:
    """One of django-tasks-db's migrations writes to the default database, whichever is being migrated."""

    def db_for_write(self, model: type[Model], **hints: Any) -> str | None:
        is_historical = model.__module__ == "__fake__"
        return "backup" if is_historical and model._meta.app_label == "django_tasks_database" else None


@contextmanager
def sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """A second Django connection, to a scratch SQLite file."""
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=0"}}
    database = ConnectionHandler({DEFAULT_DB_ALIAS: config})[DEFAULT_DB_ALIAS]
    database.alias = "backup"
    connections[database.alias] = database
    router.routers.append(_QueueMigrations())
    try:
        yield database
    finally:
        router.routers.pop()
        database.close()
        del connections[database.alias]


def copy_sqlite(source: Path, target: Path) -> None:
    """One consistent snapshot, whatever is being written meanwhile. The target changes all at once."""
    with closing(sqlite3.connect(source, timeout=30)) as reader, closing(sqlite3.connect(target, timeout=30)) as writer:
        writer.execute("PRAGMA fullfsync=ON")
        reader.backup(writer)


def migrate_like(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> Apps:
    """Give the target the source's schema, which may be older than the code's, and return that schema's models."""
    applied = applied_migrations(MigrationExecutor(source))
    executor = MigrationExecutor(target)
    # Migrations are numbered, so each app's last name is its newest.
    newest = dict(sorted(applied))
    return executor.migrate(list(newest.items())).apps


def copy_rows(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replace all the target's rows with the source's, in one transaction."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    # Plain inserts, because saving a model would stamp its automatic dates anew.
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    columns, slots = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})"
    table = model._base_manager.using(source.alias).order_by("pk").values_list(*(field.attname for field in fields))
    rows = table.iterator(BATCH_ROWS)
    while batch := list(islice(rows, BATCH_ROWS)):
        values = [[f.get_db_prep_save(value, target) for f, value in zip(fields, row, strict=True)] for row in batch]
        with target.cursor() as cursor:
            cursor.executemany(insert, values)
