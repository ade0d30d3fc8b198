from typing import Any

from django.core.management.base import CommandParser

from compressor.errors import TerselyError
from evaluation.projects.commands import SiteCommand
from evaluation.projects.models import User
from evaluation.site.first_account import DEFAULT_PORT, first_account, sign_in_url, site_origin


class Command(SiteCommand):
    help = "Print a link that signs an account in once and lets it choose a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="the first account, unless given")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="the site's port, without TERSELY_URL")

    def handle(self, username: str | None, port: int, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first() if username else first_account()
        if user is None:
            raise TerselyError(f"There is no account named {username!r}.")
        self.stdout.write(sign_in_url(user, site_origin(port=port)))
