"""The systems that a project can use. A page names one of these, never a path."""

from collections.abc import Iterable
from typing import NamedTuple

from compressor.errors import TerselyError
from compressor.neural import missing_packages, require_extra
from compressor.systems import SYSTEMS
from evaluation.projects.models import Project

from .models import TrainedSystem


class Choice(NamedTuple):
    name: str
    description: str


def system_choices(project: Project) -> list[Choice]:
    """Those that work on this server: the shipped ones, then the project's own."""
    shipped = [each for each in SYSTEMS.values() if not (each.extra and missing_packages(each.extra))]
    return [
        *(Choice(system.name, system.description) for system in shipped),
        *(Choice(own.name, f"Trained on {own.trained_on}.") for own in project.trained_systems.order_by("pk")),
    ]


def find_trained(name: str, trained: Iterable[TrainedSystem]) -> TrainedSystem | None:
    """The trained system of that name, or None for a shipped one. Any other name is an error."""
    if name in SYSTEMS:
        if SYSTEMS[name].extra:
            require_extra(SYSTEMS[name].extra)
        return None
    own = {system.name: system for system in trained}
    if name not in own:
        raise TerselyError(f"There is no system named “{name[:100]}”. The systems are: {', '.join([*SYSTEMS, *own])}.")
    return own[name]
