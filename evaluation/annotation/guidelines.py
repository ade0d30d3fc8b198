"""Guidelines. Each edit is a new version, since answers record the one that they were written under."""

from importlib.resources import files

from django.db import transaction

from compressor.errors import TerselyError
from evaluation.projects.models import User

from .models import AnnotationJob


def default_guidelines() -> str:
    return files("evaluation.annotation").joinpath("guidelines.md").read_text(encoding="utf-8").strip()


@transaction.atomic
def revise_guidelines(job: AnnotationJob, text: str, by: User | None, base: int) -> None:
    """Store `text` as the version after `base`, unless it is the current text."""
    job.refresh_from_db(
        fields=["guidelines_version"], from_queryset=AnnotationJob.objects.select_for_update(no_key=True)
    )
    current = job.guidelines_version
    if job.guidelines.filter(version=current, text=text).exists():
        return
    if current != base:
        raise TerselyError(
            f"Somebody saved version {current} while you were editing. Read it below, then save again to replace it."
        )
    job.guidelines_version = current + 1
    job.save(update_fields=["guidelines_version"])
    job.guidelines.create(version=job.guidelines_version, text=text, author=by)
