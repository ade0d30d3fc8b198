from django.db import models

from .accounts import User


class Role(models.IntegerChoices):
    """Each role can do whatever the ones below it can."""

    ANNOTATOR = 1
    RESEARCHER = 2
    OWNER = 3


class Project(models.Model):
    name = models.CharField(max_length=100)
    slug = models.SlugField(unique=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_role_in_a_project"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="role_is_known"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"

    @property
    def is_researcher(self) -> bool:
        return self.role >= Role.RESEARCHER

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER


class Invitation(models.Model):
    """A link that lets people join a project. Only the hash of its token is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    places = models.PositiveIntegerField(help_text="How many more people may use it.")
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    used_by = models.ManyToManyField(User, related_name="+")
    destination = models.CharField(max_length=200, blank=True, help_text="The page to show after joining.")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.project}"


class Demotion(models.Model):
    """When somebody last lost a role or was removed. Invitations from before then no longer work for them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="demotions")
    user = models.ForeignKey(User, models.CASCADE, related_name="demotions")
    time = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_last_demotion")]

    def __str__(self) -> str:
        return f"Demotion of {self.user} in {self.project}"


class Event(models.Model):
    """A line in a project's log of exclusions, deletions, exports and changes of access."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=30)
    detail = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.action}: {self.detail}"
