"""Writes `benchmodels`, a package of any number of Pydantic models. It is the same every time.

A module has 50 models of 7 to 13 fields, and 3 enums. References go to earlier models of a lower level, so depth is at
most 4. About 5% of the models hold a discriminated union, and 4% refer to themselves. `MODELS` lists them all.
"""

import random
from pathlib import Path

PER_MODULE = 50
NOUNS = "Account Order Invoice Ticket Shipment Product Review Session Policy Report Device Asset".split()  # noqa: SIM905
WORDS = """name title code status amount count owner region note score label source target kind_of rank size weight ref
slug state""".split()  # noqa: SIM905
HEAD = """from datetime import date, datetime
from enum import Enum
from typing import Annotated, Literal, Optional, Union
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
"""
# Each model's constants differ, so that no translation can stand for another.
VALIDATORS = """    handle: str
    shares: list[int]

    @field_validator("handle", mode="before")
    @classmethod
    def tidy(cls, value):
        return value.strip().lower().removeprefix("@{0}") if isinstance(value, str) else value

    @field_validator("handle")
    @classmethod
    def plain(cls, value):
        if not value.isalnum() or value.startswith("x{0}"):
            raise ValueError("Use letters and digits")
        return value

    @model_validator(mode="after")
    def adds_up(self):
        total = 0
        for share in self.shares:
            total += share
        if self.shares and total != {0} + len(self.handle):
            raise ValueError(f"The shares add up to {{total}}")
        return self"""


def write_models(count: int, folder: Path, *, validators: bool = False) -> list[str]:
    """Returns each model as `module:Name`."""
    package = folder / "benchmodels"
    package.mkdir(parents=True)
    chance = random.Random(1)
    levels: list[list[tuple[str, str]]] = [[], [], [], []]
    index, models = ["MODELS = []"], []
    for number, start in enumerate(range(0, count, PER_MODULE)):
        module = _Module(number, chance, levels)
        for serial in range(start, min(count, start + PER_MODULE)):
            module.add_model(serial)
            module.body += [VALIDATORS.format(serial)] * validators
        (package / f"{module.name}.py").write_text(module.text(), encoding="utf-8")
        index += [f"from . import {module.name}", f"MODELS += {module.name}.MODELS"]
        models += [f"benchmodels.{module.name}:{name}" for name in module.models]
    (package / "__init__.py").write_text("\n".join(index) + "\n", encoding="utf-8")
    return models


class _Module:
    def __init__(self, number: int, chance: random.Random, levels: list[list[tuple[str, str]]]) -> None:
        self.name, self.chance, self.levels = f"m{number:03}", chance, levels
        self.enums = [f"Status{number}{letter}" for letter in "ABC"]
        self.models: list[str] = []
        self.imports: set[tuple[str, str]] = set()
        self.body: list[str] = []
        for enum in self.enums:
            self.body += ["", "", f"class {enum}(str, Enum):"]
            self.body += [f'    {word.upper()} = "{word}"' for word in chance.sample(WORDS, chance.randint(3, 6))]

    def text(self) -> str:
        imports = [f"from .{module} import {name}" for module, name in sorted(self.imports)]
        return "\n".join([HEAD, *imports, *self.body, "", "", f"MODELS = [{', '.join(self.models)}]", ""])

    def add_model(self, serial: int) -> None:
        chance, body = self.chance, self.body
        name, is_variant = f"{chance.choice(NOUNS)}{serial}", len(self.models) < 3
        level = 0 if len(self.models) < 10 else chance.choices(range(4), [25, 35, 25, 15])[0]
        while level and not self.levels[level - 1]:
            level -= 1
        body += ["", "", f"class {name}(BaseModel):", f'    """Record {name}, as exchanged with the front end."""', ""]
        if chance.random() < 0.2:
            body.append('    model_config = ConfigDict(extra="forbid")')
        if is_variant:
            body.append(f'    type: Literal["{name.lower()}"]')
        fields = self._references(level) if level else []
        if not is_variant and chance.random() < 0.04:
            fields.append((f'list["{name}"]', "default_factory=list"))
        total = chance.randint(7, 13)
        while len(fields) < total:
            fields.append(self._scalar())
        for word, (annotation, settings) in zip(chance.sample(WORDS, total), fields, strict=True):
            if chance.random() < 0.6:
                settings = ", ".join(filter(None, [settings, f'description="The {word} of this {name}."']))
            body.append(f"    {word}: {annotation}" + (f" = Field({settings})" if settings else ""))
        self.levels[level].append((self.name, name))
        self.models.append(name)

    def _references(self, level: int) -> list[tuple[str, str]]:
        chance, fields = self.chance, []
        for _ in range(chance.randint(1, 2)):
            module, name = chance.choice(self.levels[chance.randrange(level) if fields else level - 1][-100:])
            if module != self.name:
                self.imports.add((module, name))
            fields.append(chance.choice([(name, ""), (f"list[{name}]", ""), (f"Optional[{name}]", "default=None")]))
        if chance.random() < 0.08:
            fields.append((f'Annotated[Union[{", ".join(self.models[:3])}], Field(discriminator="type")]', ""))
        return fields

    def _scalar(self) -> tuple[str, str]:
        chance = self.chance
        size = chance.randint(1, 20)
        choices = [
            ("str", ""),
            ("str", f"min_length=1, max_length={size * 10}"),
            ("str", f"max_length={size * 50}"),
            ("str", f'pattern=r"^[A-Z]{{{size % 4 + 1}}}-[0-9]+$"'),
            ("int", ""),
            ("int", f"ge=0, le={size * 100}"),
            ("float", "gt=0"),
            ("bool", "default=False"),
            ("datetime", ""),
            (chance.choice(["date", "UUID"]), ""),
            ("Optional[str]", "default=None"),
            ("Optional[str]", f"default=None, max_length={size * 10}"),
            ("Optional[int]", "default=None, ge=0"),
            (chance.choice(self.enums), ""),
            ('Literal["low", "medium", "high"]', 'default="low"'),
            ("list[str]", f"default_factory=list, max_length={size}"),
            ("dict[str, int]", "default_factory=dict"),
        ]
        return chance.choice(choices)
