"""Compile to models, import them, and find values to try them on."""

import importlib
import json
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from types import ModuleType

from pydantic import TypeAdapter, ValidationError

import contractc
from contractc import ir, reference
from contractc.samples import NoExample, Sampler
from contractc.samples.variations import mutated, variations
from tests.support.runtimes import write_tree

HERE = Path(__file__).parent


@dataclass
class Built:
    result: object
    package: ModuleType
    folder: Path

    @property
    def contract(self):
        return self.result.contract

    def read_back(self):
        return contractc.compile(self.folder / self.package.__name__ / "__init__.py", root=self.folder, view="input")


@contextmanager
def imported(folder, name, files):
    write_tree(folder / name, files)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield importlib.import_module(name)
    finally:
        sys.path.remove(str(folder))
        for module in [module for module in sys.modules if module.partition(".")[0] == name]:
            del sys.modules[module]


@contextmanager
def built(source, folder, name="generated", options=None, **settings):
    result = contractc.compile(source, emit="pydantic", options={"pydantic": options or {}}, **settings)
    with imported(folder, name, result.files["pydantic"]) as package:
        yield Built(result, package, folder)


def values_of(contract, definition, count=25):
    """Valid values and near misses, the same on every run."""
    sampler, values = Sampler(contract.by_id, seed=definition.name), []
    shape = definition.type.inner if isinstance(definition.type, ir.Checked) else definition.type
    with suppress(NoExample):
        values += variations(sampler, definition.type)
        for _ in range(count):
            values += [value := sampler.random(definition.type), mutated(sampler, value), sampler.random(shape)]
    texts = {}
    for value in values:
        with suppress(ValueError):  # JSON has no infinity, and UTF-8 no lone surrogate.
            texts[json.dumps(value, allow_nan=False, ensure_ascii=False).encode("utf-8")] = value
    return list(texts.values())


def verdict(contract, definition, value):
    return reference.accepts(ir.Ref(definition.id), value, contract.by_id)


def accepts(validate, value):
    try:
        validate(value)
    except ValidationError:
        return False
    return True


def model_disagreements(build, values):
    """Where a model differs from the reference, on JSON text or on parsed JSON."""
    found = []
    for definition, tried in values.items():
        exported = getattr(build.package, definition.name)
        if isinstance(exported, type) and issubclass(exported, IntEnum):
            continue  # Pydantic coerces to it, except where a generated annotation uses it.
        adapter = TypeAdapter(exported)
        for value in tried:
            expected = verdict(build.contract, definition, value)
            if {accepts(adapter.validate_json, json.dumps(value)), accepts(adapter.validate_python, value)} != {
                expected
            }:
                found.append((definition.name, value, expected))
    return found


def round_trip_disagreements(build, back, values):
    by_name = {definition.name: definition for definition in back.definitions}
    return [
        (definition.name, value, expected)
        for definition, tried in values.items()
        for value in tried
        if (expected := verdict(build.contract, definition, value)) != verdict(back, by_name[definition.name], value)
    ]
