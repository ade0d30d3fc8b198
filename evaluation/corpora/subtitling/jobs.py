from typing import TYPE_CHECKING, Any

from django.db import transaction

from compressor.errors import TerselyError
from compressor.formats.subtitles.cues import open_subtitles
from evaluation.corpora.models import SubtitleFile
from evaluation.corpora.systems import find_trained
from evaluation.projects.jobs import Task, start_job, step
from evaluation.projects.models import Job, Project, User

if TYPE_CHECKING:
    from compressor.subtitling import FittedCue

REPORT_VERSION = 1


@transaction.atomic
def start_shortening(project: Project, user: User | None, **fields: Any) -> Job:
    file = project.subtitle_files.create(**fields)
    file.job = start_job(project, shorten, title=f"Shorten {file}"[:200], user=user, clean_up=discard, file_id=file.pk)
    file.save(update_fields=["job"])
    return file.job


@step("subtitles.shorten")
def shorten(task: Task, file_id: int) -> str:
    from compressor.engine import Compressor
    from compressor.subtitling import CueLimits, fit_subtitles

    file = SubtitleFile.objects.filter(pk=file_id).first()
    if file is None:
        raise TerselyError("The subtitles were deleted.")
    own = find_trained(file.system, file.project.trained_systems.all())
    subtitles = open_subtitles(file.original.encode(), file.name, "utf-8")
    limits = CueLimits(file.max_cps, file.max_line)
    fitted = fit_subtitles(subtitles, Compressor(own.path if own else file.system), limits, report=task.report)
    over = [_row(cue) for cue in fitted.cues if cue.was_over]
    report = {
        "version": REPORT_VERSION,
        "format": subtitles.format,
        "limits": str(limits),
        "cues": len(fitted.cues),
        "over_before": len(over),
        "over_after": sum(bool(row["still_over"]) for row in over),
        "to_check": sum(bool(row["check"]) for row in over),
        "over": over,
        "foreign": fitted.foreign,
    }
    with transaction.atomic():
        task.point_of_no_return()
        SubtitleFile.objects.filter(pk=file_id).update(shortened=fitted.write(), report=report)
    return file.get_absolute_url()


@step("subtitles.discard")
def discard(task: Task, file_id: int) -> None:
    SubtitleFile.objects.filter(pk=file_id, report__isnull=True).delete()


def _row(cue: "FittedCue") -> dict[str, Any]:
    """`pieces` are the cue's text before: what stayed and what went, by turns."""
    text, cuts = cue.before.text, [0]
    for start, end in cue.deleted:
        if len(cuts) > 1 and not text[cuts[-1] : start].strip():
            cuts[-1] = end
        else:
            cuts += [start, end]
    pieces = [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
    return cue.as_json() | {"pieces": pieces, "speed": cue.after.speed}
