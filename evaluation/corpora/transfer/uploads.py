"""Keeping files between their upload and their import."""

import hashlib
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from compressor.errors import TerselyError
from compressor.formats import Limits, zip_chunks
from compressor.formats.records import clean
from compressor.formats.sources import megabytes
from evaluation.corpora.models import Corpus, Upload
from evaluation.projects import audit
from evaluation.projects.jobs import Task, start_job
from evaluation.projects.models import Job, Project, User

LIMITS = Limits()
KEPT_FOR = timedelta(days=7)


def store_upload(
    project: Project, files: "Sequence[File[Any]]", targets: "Sequence[File[Any]]" = (), corpus: Corpus | None = None
) -> Upload:
    """Several `files` are stored as one zip. `targets` hold compressions, line by line with a single file."""
    if targets and len(files) > 1:
        raise TerselyError("Compressions in a parallel file need exactly one file of sentences.")
    if sum(file.size for file in (*files, *targets)) > LIMITS.file_bytes:
        raise TerselyError(f"That is more than the limit of {megabytes(LIMITS.file_bytes)} for one import.")
    with transaction.atomic():
        project.uploads.filter(created__lt=timezone.now() - KEPT_FOR).exclude(job__in=_active(project)).delete()
    digest, stored = hashlib.sha256(), []
    with tempfile.TemporaryFile() as packed:
        if len(files) > 1:
            files = [_pack(files, packed)]
        for file in (*files, *targets):
            for chunk in file.chunks():
                digest.update(chunk)
            stored.append([_own_name(file), default_storage.save(f"uploads/{uuid.uuid4().hex}", file)])
    with transaction.atomic():
        return Upload.objects.create(project=project, corpus=corpus, files=stored, fingerprint=digest.hexdigest())


def _own_name(file: "File[Any]") -> str:
    return clean(PurePath(file.name or "").name) or "text.txt"


def _pack(files: "Sequence[File[Any]]", packed: Any) -> "File[Any]":
    by_name = {_own_name(file): file for file in files}
    if len(by_name) < len(files):
        raise TerselyError("Two of the files have the same name: rename one, or put their folders in a zip.")
    packed.writelines(zip_chunks((name, by_name[name].chunks()) for name in sorted(by_name)))
    packed.flush()
    return File(packed, f"{len(files)} files")


def _active(project: Project) -> Any:
    return project.jobs.filter(finished=None)


@contextmanager
def open_upload(upload: Upload) -> Iterator[list[Any]]:
    """The stored files, each under its own name, for the reader's messages."""
    with ExitStack() as stack:
        try:
            files = [stack.enter_context(default_storage.open(stored)) for _, stored in upload.files]
        except FileNotFoundError as error:
            raise TerselyError(f"{upload.name} is no longer stored: upload it again.") from error
        for file, (name, _) in zip(files, upload.files, strict=True):
            file.size, file.name = file.size, name  # The size is found by the stored name, so it is settled first.
        yield files


def find_upload(upload_id: int) -> Upload:
    if upload := Upload.objects.filter(pk=upload_id).first():
        return upload
    raise TerselyError("The uploaded file was discarded.")


def finish_upload(task: Task, upload: Upload, what: str) -> None:
    """The last step of an import, inside the transaction that publishes it."""
    task.point_of_no_return()
    audit.record(upload.project, task.job.user, "imported", what)
    upload.delete()


def start_upload(upload: Upload, first: Any, settings: Any, title: str, user: User | None, **arguments: Any) -> Job:
    """Start the job that imports an upload. Its first step gets the upload's id and the settings, as JSON."""
    arguments |= {"upload_id": upload.pk, "settings": asdict(settings)}
    upload.job = start_job(upload.project, first, title=title, user=user, **arguments)
    upload.save(update_fields=["job"])
    return upload.job


def running_job(upload: Upload) -> Job | None:
    """Inside a transaction, this holds the upload's row, so that a double click starts one job."""
    job_id = Upload.objects.select_for_update().filter(pk=upload.pk).values_list("job", flat=True).first()
    return _active(upload.project).filter(pk=job_id).first()


@transaction.atomic
def discard_upload(upload: Upload) -> Job | None:
    """Delete it, unless a job is importing it: then return that job."""
    job = running_job(upload)
    if job is None:
        Upload.objects.filter(pk=upload.pk).delete()
    return job
