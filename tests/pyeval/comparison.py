"""Hold models, given as source text, to Pydantic: in the reference interpreter, in Zod and in the Python validators."""

import json
import sys
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

import contractc
from contractc.frontends.pydantic.validators.running import FAULT
from contractc.reference import accepts
from tests.pyeval.generator import Odd
from tests.support.agreement import Probe, disagreements
from tests.support.runtimes import check_python, check_typescript

HEADER = """\
import bisect
import json
import math
import re
import string
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator, BaseModel, BeforeValidator, Field, PlainValidator, ValidationError, WrapValidator, field_validator,
    model_validator,
)
from pydantic import AwareDatetime
from pydantic_core import PydanticUseDefault

class Part(BaseModel):
    n: int
    tags: list[str] = []

class Size(str, Enum):
    SMALL = "s"
    LARGE = "l"

class Tidy(BaseModel):
    name: Annotated[str, BeforeValidator(lambda v: v.strip()), AfterValidator(str.lower)] = "X"
    count: int = 0

    @model_validator(mode="after")
    def counted(self):
        self.count += len(self.name)
        return self
"""
_BREAKDOWNS = (FAULT, "keep changing")


@dataclass
class Comparison:
    faults: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    losses: dict[str, list[str]] = field(default_factory=dict)
    verdicts: dict[str, list[bool]] = field(default_factory=dict)
    """Pydantic's. Each of the three is by the name of the model."""


def compare(models, folder):
    """`models` has the source of each class, by its name, with the values to send to it."""
    module = f"models_{folder.name}"
    (folder / f"{module}.py").write_text("\n\n".join([HEADER, *(source for source, _ in models.values())]), "utf-8")
    with warnings.catch_warnings(action="ignore"):
        result = contractc.compile(f"{module}.py", root=folder, emit=["zod", "python"])
        classes = vars(sys.modules.pop(module))
        crashes = set()
        probes = {name: _probes(classes[name], samples, crashes) for name, (_, samples) in models.items()}
    found, contract = Comparison(), result.contract
    definitions = {(each.source_name, view): each for each in contract.definitions for view in each.views}
    for name in models:
        found.verdicts[name] = [probe.valid for probe in probes[name] if probe.view == "input" and probe not in crashes]
    for loss in result.diagnostics:
        name = (loss.subject or "").partition(".")[0]
        found.losses.setdefault(name, []).append(loss.message)
        if any(words in loss.message for words in _BREAKDOWNS):
            found.faults[name].append(loss.message)

    def is_excused(probe, answer):
        if answer is True:
            return probe.model in found.losses or probe in crashes
        return answer is False and any(gap.respells == probe.view for gap in definitions[probe.model, probe.view].gaps)

    asked = [probe for own in probes.values() for probe in own]
    answers = [accepts(definitions[p.model, p.view].type, json.loads(p.text), contract.by_id) for p in asked]
    wrong = {"reference": [(p, answer) for p, answer in zip(asked, answers, strict=True) if answer is not p.valid]}
    wrong |= {target: disagreements(result, target, asked, folder) for target in ("zod", "python")}
    for target, pairs in wrong.items():
        for probe, answer in pairs:
            if not is_excused(probe, answer):
                found.faults[probe.model].append(f"{target} says {answer} of the {probe.view} {probe.text}")
    return found


def check_types(folder):
    """Of the code that `compare` has left in a folder."""
    check_typescript(folder / "zod")
    check_python(folder, "checks")


def _probes(model, samples, crashes):
    """Where a validator crashes there is no verdict, so a target may give either, but must not crash itself."""
    probes = []
    for text, sample in {json.dumps(sample, ensure_ascii=False): sample for sample in samples}.items():
        lax, strict = (_outcome(model, text, strict=strict) for strict in (None, True))
        is_valid = isinstance(lax, model)
        # The coercion of what is sent is not reproduced, though that of a validator's result is.
        if is_valid == isinstance(strict, model) or not isinstance(sample, Odd):
            probes.append(Probe(model.__name__, "input", text, is_valid))
            if not isinstance(lax, model | ValidationError):
                crashes.add(probes[-1])
        if is_valid:
            with suppress(PydanticSerializationError):  # A validator has broken the field's own annotation.
                probes.append(Probe(model.__name__, "output", lax.model_dump_json(warnings="error"), True))
    return probes


def _outcome(model, text, *, strict):
    try:
        return model.model_validate_json(text, strict=strict)
    except Exception as error:
        return error
