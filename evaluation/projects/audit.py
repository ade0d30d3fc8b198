from .models import Event, Project, User


def record(project: Project, user: User | None, action: str, detail: str) -> None:
    """Add a line to the project's log. `user` is None for the command line and for volunteers."""
    Event.objects.create(project=project, user=user, action=action, detail=detail)
