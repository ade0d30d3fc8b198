import argparse
import os
import sys
import warnings
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from compressor.errors import ON_COMMAND_LINE, TerselyError
from compressor.version import __version__

DJANGO_OPTIONS = {"version", "verbosity", "settings", "pythonpath", "traceback", "no_color", "force_color"}


class Command(BaseCommand):
    """Base of every `tersely` command: one-line errors, and help that shows only the command's own options."""

    requires_system_checks = []
    is_server = False  # Whether its messages end up on pages, where a flag would mean nothing.

    def get_version(self) -> str:
        return __version__

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand.replace("_", "-"), **kwargs)
        for action in parser._actions:
            if action.dest in DJANGO_OPTIONS:
                action.help = argparse.SUPPRESS
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        before = ON_COMMAND_LINE.set(not self.is_server)
        try:
            self.prepare()
            return super().execute(*args, **options)
        except TerselyError as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:
            # The reader (`head`, say) has gone. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(141) from None
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise CommandError(cause) from error
        finally:
            ON_COMMAND_LINE.reset(before)

    def prepare(self) -> None:
        """Get ready whatever the command needs before `handle` runs."""

    def run_from_argv(self, argv: list[str]) -> None:
        self._called_from_command_line = True
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
        options = vars(self.create_parser(argv[0], argv[1]).parse_args(argv[2:]))
        try:
            self.execute(*options.pop("args", ()), **options)
        except CommandError as error:
            if options["traceback"]:
                raise
            self.stderr.write(f"Error: {error}")
            raise SystemExit(error.returncode) from None
        except KeyboardInterrupt:
            raise SystemExit(130) from None
