"""Scores, and their two printed forms."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from contractc import ir

Measure = Literal["annotations", "schemas", "descriptions"]


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    subject: str
    message: str
    fix: str
    span: ir.Span | None


@dataclass(frozen=True, slots=True)
class Check:
    measure: Measure
    passed: bool = True
    finding: Finding | None = None


@dataclass(frozen=True, slots=True)
class Report:
    checks: Mapping[str, Sequence[Check]]
    """By tool."""

    @property
    def overall(self) -> dict[str, int]:
        return scores([check for checks in self.checks.values() for check in checks])


def scores(checks: Sequence[Check]) -> dict[str, int]:
    """Each measure's percentage, and their mean. All round down, so that 100 means no findings."""
    percentages: dict[str, int] = {}
    for measure in get_args(Measure):
        passes = [check.passed for check in checks if check.measure == measure]
        percentages[measure] = 100 * sum(passes) // len(passes)
    return {**percentages, "score": sum(percentages.values()) // len(percentages)}


def as_text(report: Report, shown: Callable[[str], str]) -> str:
    """`shown` spells a file's path."""
    lines = []
    for found in (check.finding for checks in report.checks.values() for check in checks if check.finding):
        place = f"{shown(found.span.file)}:{found.span.line}:{found.span.column}: " if found.span else ""
        lines.append(f"{place}{found.code} {found.subject}: {found.message} {found.fix}")
    overall = report.overall
    rows = [*((name, scores(checks)) for name, checks in report.checks.items()), ("overall", overall)]
    width = max(len(name) for name, _ in rows)
    lines += [""] * bool(lines) + ["  ".join(["tool".ljust(width), *overall])]
    lines += ["  ".join([name.ljust(width), *(f"{n:>{len(key)}}" for key, n in row.items())]) for name, row in rows]
    return "\n".join(lines) + "\n"


def as_json(report: Report, shown: Callable[[str], str]) -> str:
    def entry(found: Finding) -> dict[str, object]:
        span = found.span
        place = {"file": span and shown(span.file), "line": span and span.line, "column": span and span.column}
        return {"code": found.code, "subject": found.subject, "message": found.message, "fix": found.fix, **place}

    tools = [
        {"name": name, **scores(checks), "findings": [entry(check.finding) for check in checks if check.finding]}
        for name, checks in report.checks.items()
    ]
    return json.dumps({**report.overall, "tools": tools}, indent=2, ensure_ascii=False) + "\n"
