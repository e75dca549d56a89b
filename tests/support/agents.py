"""Running a turn of an agent framework, and parsing what crossed the wire with the generated code."""

import importlib
import json
import secrets
import subprocess
import sys
import textwrap

import contractc
from tests.support.runtimes import run_python, run_typescript, write_tree
from tests.support.tools import Tools

SECRET = f"s{secrets.token_hex(8)}"
"""Made here, because a literal in a test would count as one in the project."""

ORDERS = """
import os
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal
from pydantic import BaseModel, Field, RootModel
from typing_extensions import TypedDict

class Order(BaseModel):
    order_id: str = Field(alias="orderId")
    day: date
    total: Decimal
    note: str | None = None

class Query(BaseModel):
    "Look for orders."
    text: str
    limit: int = 5

class Count(TypedDict):
    open: int
    oldest: str | None

@dataclass
class _Session:
    api_token: str

ORDER = Order(orderId="7", day=date(2030, 1, 2), total=Decimal("9.50"))
SCHEMA = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
"""

_ZOD = """
import { parseToolArgs, parseToolResult } from "./zod";
console.log(JSON.stringify(input.map(([name, part, value]) => {
  const parsed = (part === "args" ? parseToolArgs : parseToolResult)(name, value);
  return parsed.success ? [parsed.data] : null;
})));
"""
_PYTHON = """
from python import TOOLS
print(json.dumps([getattr(TOOLS[name], part).is_valid(value) for name, part, value in INPUT]))
"""


class Shop(Tools):
    """`shop.py`, compiled, with the module that was read."""

    def __init__(self, project, code, source="shop.py", **settings):
        project.write("shop.py", ORDERS + textwrap.dedent(code))
        project.forget_modules()
        super().__init__(contractc.compile(source, emit=["jsonschema", "zod", "python"], **settings))
        self.module = importlib.import_module("shop")
        self._folder = project.root / "generated"

    @property
    def loss_codes(self):
        return {subject: loss.code for subject, loss in self.losses.items()}

    @property
    def skipped(self):
        return [each.message for each in self.result.diagnostics if each.code == "source/skipped"]

    @property
    def interrupts(self):
        return {name for name, tool in self.by_name.items() if tool.is_interrupt}

    @property
    def text(self):
        """All that was written or said."""
        return json.dumps([self.result.files, [each.message for each in self.result.diagnostics]], default=dict)

    def check_turn(self, calls, refused):
        """`calls` has the real arguments and result of every tool, and `refused` a name, a part and a value each."""
        assert calls.keys() == self.by_name.keys(), (list(calls), list(self.by_name))
        real = [(name, *each) for name, call in calls.items() for each in zip(("args", "result"), call, strict=True)]
        samples = [*real, *refused]
        for target in ("zod", "python"):
            write_tree(self._folder / target, self.result.files[target])
        parsed = run_typescript(self._folder, _ZOD, samples)
        accepted = run_python(self._folder, _PYTHON, samples)
        for sample, by_zod, by_python in zip(samples, parsed, accepted, strict=True):
            assert (by_zod is not None, by_python) == (sample in real,) * 2, sample
            if by_zod and sample[1] == "result":
                assert _holds(by_zod[0], sample[2]), sample


def said_alone(project, code):
    """What a compile says in a process of its own, where the words of the tests are not among the project's."""
    project.write("alone.py", code)
    command = [sys.executable, "-m", "contractc", "compile", "alone.py", "--emit", "jsonschema=schemas"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return done.stdout + done.stderr


def _holds(parsed, sent):
    """Parsing may fill in a default, but loses nothing."""
    if isinstance(sent, dict):
        return all(key in parsed and _holds(parsed[key], value) for key, value in sent.items())
    if isinstance(sent, list):
        return len(parsed) == len(sent) and all(map(_holds, parsed, sent))
    return parsed == sent
