"""Running `tersely score` in a test."""

import io
import json

import pytest
from django.core.management import call_command

from compressor.management.commands import score


def run(*arguments):
    output, warnings = io.StringIO(), io.StringIO()
    call_command(score.Command(), *map(str, arguments), stdout=output, stderr=warnings)
    return output.getvalue(), warnings.getvalue()


def figures(*arguments):
    output, warnings = run(*arguments, "--format", "json")
    return json.loads(output, parse_constant=pytest.fail), warnings
