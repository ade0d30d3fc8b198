"""What programs can see of Tersely: modules, Python names, flags, routes and JSON keys. It runs on any release."""

import argparse
import ast
import dis
import inspect
import json
import pkgutil
import re
from contextlib import redirect_stdout
from enum import Enum
from importlib import import_module
from io import StringIO
from pathlib import Path

from django.core.management import call_command, get_commands, load_command_class
from django.urls import get_resolver

import compressor
import evaluation

SENTENCE = "The council, which met on Tuesday, has finally agreed to reopen the old library next spring."


def modules():
    roots = [Path(package.__file__).parent for package in (compressor, evaluation)]
    paths = [file.relative_to(root.parent).with_suffix("") for root in roots for file in root.rglob("*.py")]
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)


def describe(name):
    """The name, and for a class its members, each with its parameters if it has any."""
    thing = pkgutil.resolve_name(name)
    found = {name: parameters(thing)}
    if inspect.isclass(thing):
        own = {member for base in thing.__mro__ if base.__module__ != "builtins" for member in vars(base)}
        for member in sorted({*own, *inspect.get_annotations(thing)}):
            if not member.startswith("_"):
                found[f"{name}.{member}"] = parameters(getattr(thing, member, None))
    return found


def public_names():
    """For each module, all that it defines or exports with no leading underscore, and the shape of each."""
    found = {}
    for module in (import_module(name) for name in modules() if ".migrations" not in name):
        tree = ast.parse(Path(module.__file__).read_text(encoding="utf-8"))
        names = [*_defined(tree.body), *getattr(module, "__all__", ())]
        if public := [name for name in names if not re.search(r"(^|\.)(_|Meta\b)", name)]:
            found[module.__name__] = {name: shape(module, name) for name in public}
    return found


def _defined(statements):
    for each in statements:
        if isinstance(each, ast.FunctionDef | ast.ClassDef):
            yield each.name
        if isinstance(each, ast.ClassDef):
            yield from (f"{each.name}.{member}" for member in _defined(each.body))
        elif isinstance(each, ast.Assign | ast.AnnAssign):
            targets = (node for target in getattr(each, "targets", None) or [each.target] for node in ast.walk(target))
            yield from (node.id for node in targets if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        elif isinstance(each, ast.ImportFrom):
            yield from (name.name for name in each.names if name.asname == name.name)


def shape(owner, name):
    """The parameters, and for a named tuple also what it unpacks into. An AttributeError says that the name is gone."""
    first, _, rest = name.partition(".")
    if rest:
        return shape(getattr(owner, first), rest)
    if inspect.isclass(owner) and not hasattr(owner, name) and name in _fields(owner):
        return None
    thing = getattr(owner, name)
    if not (inspect.isclass(thing) or inspect.isroutine(thing)):
        return None
    if inspect.isclass(thing) and issubclass(thing, tuple):
        return f"{parameters(thing)} -> {' '.join(thing._fields)}"
    # The parameters of an enumeration or a typed dictionary are Python's own.
    return None if inspect.isclass(thing) and issubclass(thing, Enum | dict) else parameters(thing)


def _fields(cls):
    """What a class lacks, and yet its instances have: declared fields, and the attributes that `__init__` sets."""
    yield from getattr(cls, "base_fields", ())
    for base in cls.__mro__:
        yield from inspect.get_annotations(base)
        if inspect.isfunction(base.__init__):
            yield from (each.argval for each in dis.get_instructions(base.__init__) if each.opname == "STORE_ATTR")


def _signature(thing):
    """A decorator's own parameters count, unless it passes on whatever it gets."""
    while hasattr(thing, "__wrapped__") and inspect.isfunction(thing):
        if not thing.__code__.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            return inspect.signature(thing, follow_wrapped=False)
        thing = thing.__wrapped__
    return inspect.signature(thing)


def parameters(thing):
    """As in a signature, with `=` after an optional one."""
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return None
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "*,"}
    return " ".join(
        f"{marks.get(each.kind.name, '')}{each.name}{'=' * (each.default is not each.empty)}"
        for each in _signature(thing).parameters.values()
    )


def write_names(file):
    lines = (json.dumps({"module": module, "names": names}) + "\n" for module, names in public_names().items())
    file.write_text("".join(lines))


def parsers():
    """The argument parser of each command and subcommand."""
    ours = {name: app for name, app in get_commands().items() if app.startswith(("compressor", "evaluation"))}
    found = {name: load_command_class(app, name).create_parser("tersely", name) for name, app in sorted(ours.items())}
    for name, parser in list(found.items()):
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                found |= {f"{name} {kind}": each for kind, each in action.choices.items()}
    return found


def flags(parser):
    """Each flag, and each positional argument by its place."""
    positional = (action for action in parser._actions if not action.option_strings)
    actions = {f"#{place}": action for place, action in enumerate(positional, start=1)} | parser._option_string_actions
    return {
        flag: {"required": action.required, "values": action.nargs, "choices": list(action.choices or [])}
        for flag, action in actions.items()
    }


def addresses(patterns=None, prefix="/"):
    """An address for each route."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<[^>]+>", "1", str(pattern.pattern))
        yield from addresses(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def keys(value, path=""):
    if isinstance(value, dict):
        return {each for key, inner in value.items() for each in {f"{path}.{key}", *keys(inner, f"{path}.{key}")}}
    return {each for inner in value for each in keys(inner, f"{path}[]")} if isinstance(value, list) else set()


def output_of(*arguments):
    with redirect_stdout(StringIO()) as printed:
        call_command(*map(str, arguments))
    return printed.getvalue()


def json_keys(fixtures, scratch, client):
    """The keys that each command gives, and the API. `client` is signed in."""
    gold, outputs = fixtures / "exports/corpus.jsonl", fixtures / "exports/run.jsonl"
    output_of("compress", gold, "--system=sig", "--max-words=9", "--output", scratch / "sig.jsonl")
    question = {"text": SENTENCE, "system": "sig", "max_words": 8, "include": ["lengths", "why", "parse"]}
    answers = {
        "compress": [json.loads(line) for line in (scratch / "sig.jsonl").read_text().splitlines()],
        "score": json.loads(output_of("score", gold, outputs, "--format=json")),
        "score two": json.loads(output_of("score", gold, outputs, scratch / "sig.jsonl", "--format=json")),
        "tune": json.loads(output_of("tune", gold, "--sentences=3", "--format=json")),
        "analyse": json.loads(output_of("analyse", fixtures / "exports/ratings.csv", "--format=json")),
        "api": client.post("/api/v1/compress", question, content_type="application/json").json(),
        "signature": compressor.Compressor("sig").signature(),
    }
    return {name: sorted(keys(answer)) for name, answer in answers.items()}
