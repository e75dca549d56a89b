"""Everything that later releases must keep. In this snapshot a line may be added, and none may change or go."""

import dataclasses
import importlib
import inspect
import json
import typing
from pathlib import Path

import pytest

from contractc.cli import main
from contractc.decorator import ToolSettings
from contractc.driver import plugins
from contractc.ir.codec import loads
from contractc.settings.choices import AcceptedLoss, Choices
from contractc.testing import sample_contract

MODULES = ["contractc", "contractc.api", "contractc.semantic", "contractc.testing"]
MODULES += ["contractc_emitters.python_printer", "contractc_emitters.typescript_printer"]
MODULES += [
    entry.module for entry, *_ in plugins.registered().values() if entry.module.startswith("contractc_emitters.")
]


def parameters(path, function):
    """With their defaults: the IR's JSON form leaves those out, so they are a part of it."""
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        place = each.kind.name.lower() if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else position
        is_data = type(each.default).__module__.startswith(("builtins", "contractc.ir"))
        default = "" if each.default is each.empty else f" = {repr(each.default) if is_data else '...'}"
        if each.name != "self":
            yield f"{path}({each.name}{default}) {place}"


def surface(path, value):
    yield path
    if inspect.ismodule(value):
        for name in sorted(value.__all__):
            yield from surface(f"{path}.{name}", getattr(value, name))
    elif typing.get_origin(value) is typing.Literal:
        yield from (f"{path}: {choice}" for choice in typing.get_args(value))
    elif inspect.isfunction(function := inspect.unwrap(value)):
        yield from parameters(path, function)
    elif inspect.isclass(value):
        if "__init__" in vars(value):
            yield from parameters(path, value.__init__)
        fields = {field.name for field in dataclasses.fields(value)} if dataclasses.is_dataclass(value) else set()
        for name in sorted(vars(value).keys() - fields):
            if not name.startswith("_"):
                yield from surface(f"{path}.{name}", vars(value)[name])


@pytest.mark.parametrize("module", MODULES)
def test_python(module, snapshot):
    assert "\n".join(surface(module, importlib.import_module(module))) == snapshot


def test_settings(snapshot):
    tables = {"config": Choices, "accept": AcceptedLoss, "tool": ToolSettings}
    keys = [f"{name}.{field.name}" for name, table in tables.items() for field in dataclasses.fields(table)]
    assert "\n".join(keys) == snapshot


def test_command_line(snapshot):
    lines = [
        f"{name} {word}"
        for name, command in sorted(main.commands.items())
        for parameter in command.params
        for word in (*parameter.opts, *parameter.secondary_opts)
    ]
    assert "\n".join(lines) == snapshot


def test_a_saved_contract_of_version_1_still_opens():
    """The file is never regenerated. A new version of the format adds another."""
    text = (Path(__file__).parent / "ir" / "version-1.json").read_text("utf-8")
    saved, today = loads(text), sample_contract()
    assert len(saved.definitions) == len(json.loads(text)["definitions"]) > 0
    assert saved.tools and set(saved.tools) <= set(today.tools)
    assert set(saved.definitions) <= set(today.definitions)
