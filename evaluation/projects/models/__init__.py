from .accounts import ApiToken, Attempts, User
from .jobs import Job, Step
from .projects import Event, Invitation, Membership, Project, Role

__all__ = ["ApiToken", "Attempts", "Event", "Invitation", "Job", "Membership", "Project", "Role", "Step", "User"]
