from .accounts import Attempts, Credential, User
from .jobs import Job, Step
from .projects import Event, Invitation, Membership, Project, Role

__all__ = ["Attempts", "Credential", "Event", "Invitation", "Job", "Membership", "Project", "Role", "Step", "User"]
