"""A program that was written against a release keeps working. Add what you like, but change and remove nothing."""

import json
import re
from importlib import import_module

import pytest
from django.urls import is_valid_path

from tests.released import surface


@pytest.fixture
def recorded(release):
    return json.loads((release / "surface.json").read_text())


def test_every_module_still_imports(recorded):
    for module in recorded["modules"]:
        try:
            import_module(module)
        except ModuleNotFoundError as error:
            if error.name not in ("torch", "transformers"):
                raise


def takes_the_same_calls(old, new):
    """Both are as `surface.parameters` gives them."""
    old, new = old.split(), (new or "").split()
    old_order, new_order = ([each.rstrip("=") for each in side if each[0] != "*"] for side in (old, new))
    old_names, new_names = ({each.removeprefix("*,").rstrip("=") for each in side} for side in (old, new))
    old_needs, new_needs = ({each.removeprefix("*,") for each in side} for side in (old, new))
    if any(re.match(r"\*\w", each) for each in new):  # `*args` takes the rest.
        new_order += old_order[len(new_order) :]
    return (
        new_order[: len(old_order)] == old_order
        and set(filter(str.isidentifier, new_needs)) <= old_needs
        and (old_names <= new_names or any(name.startswith("**") for name in new_names))
    )


@pytest.mark.parametrize(
    ("new", "holds"),
    [
        *((new, True) for new in ("a b= c= *,k= *,m=", "a= b= **rest", "a *more **rest")),
        *((new, False) for new in ("a b *,k=", "b= a= *,k=", "a b=", "a **rest", "a *more *,k=", "b *more **rest")),
    ],
)
def test_a_change_of_parameters_is_noticed(new, holds):
    assert takes_the_same_calls("a b= *,k=", new) == holds


def test_the_documented_names_take_the_same_calls(recorded):
    tops = [name for name in recorded["names"] if "." not in name.partition(":")[2]]
    now = {name: parameters for top in tops for name, parameters in surface.describe(top).items()}
    assert recorded["names"].keys() - now.keys() == set()
    callables = {name: old for name, old in recorded["names"].items() if old is not None}
    assert {name: (old, now[name]) for name, old in callables.items() if not takes_the_same_calls(old, now[name])} == {}


def test_every_flag_takes_what_it_took(release):
    now = {name: surface.flags(parser) for name, parser in surface.parsers().items()}
    required = set()
    for old in map(json.loads, (release / "flags.jsonl").read_text().splitlines()):
        new = now[old["command"]][old["flag"]]
        assert new["values"] in (old["values"], *{None: "?+*", "+": "*", "?": "*"}.get(old["values"], "")), old
        assert not new["choices"] or (old["choices"] and set(old["choices"]) <= set(new["choices"])), old
        required |= {(old["command"], old["flag"] if old["required"] else None)}
    for command in {command for command, _ in required}:
        assert {(command, flag) for flag, facts in now[command].items() if facts["required"]} <= required


def test_every_address_still_leads_to_a_view(recorded):
    assert [address for address in recorded["addresses"] if not is_valid_path(address)] == []


def test_no_json_key_is_gone(recorded, release, tmp_path, researcher_client):
    now = surface.json_keys(release, tmp_path, researcher_client)
    assert [(name, key) for name, keys in recorded["keys"].items() for key in keys if key not in now[name]] == []
