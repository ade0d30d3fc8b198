from typing import Any

from django.conf import settings

from evaluation.projects.commands import SiteCommand
from evaluation.site.first_account import first_account


class Command(SiteCommand):
    help = "Get the parser, and create the database, the secret key and the first account. Safe to repeat."

    def handle(self, **options: Any) -> None:
        from compressor.parsing import install_parser

        user = first_account()
        install_parser()
        self.stdout.write(f"The site in {settings.TERSELY_HOME} is ready.")
        if not user.has_usable_password():
            self.stdout.write(f"`tersely serve` starts it, and prints a link that signs you in as {user.username}.")
