"""Small changes that may move a value across the edge of a rule, in either direction.

No rule is solved. Its parts are evaluated on the value at hand, and what they come to (constants, other fields, sums,
the distance between the two sides of a comparison) is tried in each place that the rule reads.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import Any

from contractc import ir
from contractc.reference import NoAnswer
from contractc.reference.interpreter import Interpreter, Variables
from contractc.reference.validator import interpreter_of
from contractc.rules.formats import READERS, read_decimal, write_duration
from contractc.samples.forms import other_forms
from contractc.samples.scalars import LONGEST, shifted
from contractc.samples.texts import matching, respellings
from contractc.samples.values import number, placed, places

_UNITS = ("date", "datetime", "time", "duration")


def moves(value: Any, checks: Sequence[ir.Rule | ir.Step], definitions: Mapping[str, ir.Definition]) -> Iterator[Any]:
    """The value must fit the type that the rules or steps are on."""
    for check in checks:
        expr = check.test if isinstance(check, ir.Rule) else check.result
        if isinstance(check, ir.Step):
            yield from other_forms(value, expr)
        hints = _Hints(interpreter_of(definitions))
        hints.collect(expr, {"value": value})
        heads = _heads(expr)
        for path, part in places(value):
            if heads is None or (path and path[0] in heads):
                yield from (placed(value, path, other) for other in hints.near(part))


def _heads(expr: ir.Expr) -> set[str | int] | None:
    """The keys under which an expression finds what it reads; None if it reads the whole value."""
    if ir.keys_read(expr) is None:
        return None
    nodes = ir.subexpressions(expr)
    return {path[0] for node in nodes if isinstance(node, ir.Get) for path in node.places}


@dataclass(frozen=True)
class _Tracer(Interpreter):
    """Keeps the last value of each expression that it evaluates, by the expression's identity."""

    last: dict[int, Any] = field(default_factory=dict)

    def value(self, expr: ir.Expr, variables: Variables) -> Any:
        self.last[id(expr)] = result = super().value(expr, variables)
        return result


class _Hints:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.numbers: dict[Decimal, None] = {}
        self.gaps: dict[Decimal, None] = {}
        self.spans: dict[timedelta, None] = {}
        self.texts: dict[str, None] = {}
        self.matches: dict[str, None] = {}
        self.containers: list[Any] = []

    def collect(self, expr: ir.Expr, variables: dict[str, Any]) -> Any:
        """Note what an expression and its parts come to. Returns its own value; None if it has no answer."""
        if isinstance(expr, ir.Each):
            for item in (self.collect(expr.over, variables) or [None])[:2]:
                for inner in ir.operands(expr)[1:]:
                    self.collect(inner, {**variables, expr.var: item})
        else:
            self._note_gap([self.collect(operand, variables) for operand in ir.operands(expr)])
        if isinstance(expr, ir.Apply):
            self._trace(expr, variables)
        result = None
        with suppress(NoAnswer):
            result = self.interpreter.value(expr, variables)
        self._note_result(expr, result)
        return result

    def _trace(self, call: ir.Apply, variables: dict[str, Any]) -> None:
        """Note what the parts of a function came to, and the constants in those that did not run."""
        tracer = _Tracer(fits=self.interpreter.fits)
        with suppress(NoAnswer):
            tracer.value(call, variables)
        for expr in ir.reachable(call):
            self._note_gap([tracer.last.get(id(operand)) for operand in ir.operands(expr)])
            self._note_result(expr, expr.value.value if isinstance(expr, ir.Const) else tracer.last.get(id(expr)))

    def _note_gap(self, operands: list[Any]) -> None:
        parts = list(map(_exact, operands))
        if len(parts) == 2 and parts[0] is not None and parts[1] is not None:
            self.gaps[parts[0] - parts[1]] = None

    def _note_result(self, expr: ir.Expr, result: Any) -> None:
        if isinstance(expr, ir.Matches | ir.Regex):
            self.matches |= dict.fromkeys(list(matching([expr.pattern]))[:12])
        if isinstance(result, list | dict) and not isinstance(expr, ir.Var):
            self.containers.append(result)
        for item in result[:50] if isinstance(result, list) else [result]:
            with suppress(TypeError, ValueError):  # Behind a step, a field may hold anything.
                self._note(item, expr.sort.kind)

    def _note(self, item: Any, kind: str) -> None:
        if isinstance(item, timedelta) or (kind == "duration" and item is not None):
            span = item if isinstance(item, timedelta) else READERS[kind](item)
            self.spans[span] = self.texts[write_duration(span)] = None
        elif isinstance(item, str) and kind != "decimal":
            self.texts[item] = None
        elif (exact := _exact(item)) is not None:
            self.numbers[exact] = None

    def near(self, part: Any) -> Iterator[Any]:
        if isinstance(part, bool):
            yield not part
        elif isinstance(part, int | float):
            yield from (number(float(other)) for other in self._numbers(Decimal(str(part))))
        elif isinstance(part, str):
            yield from self._strings(part)
        elif isinstance(part, list):
            yield from ([], part[1:], part[:-1], part[::-1], part + part[:1])
            for item in part[-1:] or list(self.texts):
                yield from ([*part, other] for other in self.near(item))
                yield from (_filled(part or [item], size) for size in self._sizes())
            yield from (other for other in self.containers if isinstance(other, list) and _is_json(other))
        elif isinstance(part, dict):
            items = list(part.values()) or ["example"]
            yield from ({}, *({**part, key: items[0]} for key in (*self.texts, "other")))
        else:
            yield from self.texts

    def _numbers(self, own: Decimal) -> Iterator[Decimal]:
        closed = [own + way * gap for gap in self.gaps for way in (1, -1)]
        for centre in dict.fromkeys([*self.numbers, *closed, own, -own, own * 2]):
            if abs(centre) < 10**18:
                yield from (centre + by for by in (0, 1, -1, Decimal("0.01"), Decimal("-0.01")))

    def _sizes(self) -> list[int]:
        sizes = (int(count) + by for count in self.numbers if 0 <= count < LONGEST for by in (0, 1, -1))
        return [size for size in dict.fromkeys(sizes) if size >= 0]

    def _strings(self, own: str) -> Iterator[str]:
        yield from self.texts
        if unit := next((unit for unit in _UNITS if any(shifted(own, unit, timedelta(0)))), None):
            counts = [int(count) for count in self.numbers if abs(count) < 10**6]
            spans = [timedelta(0), *self.spans, *map(timedelta, counts), *(timedelta(0, count) for count in counts)]
            tick = timedelta(1) if unit == "date" else timedelta(0, 0, 1)
            for start in dict.fromkeys([own, *self.texts]):
                for span in dict.fromkeys(spans):
                    for by in (timedelta(0), tick, -tick, timedelta(1), timedelta(2), timedelta(hours=1)):
                        yield from (*shifted(start, unit, span + by), *shifted(start, unit, -span - by))
            yield from (own.removesuffix("Z"), *(f"{year:04}{own[4:]}" for year in self._sizes() if "date" in unit))
            return
        if (exact := _exact(own)) is not None:
            yield from (f"{other:f}" for other in self._numbers(exact))
        for text in self.texts:
            yield from (text + own, own + text, own.replace(text, ""), text.upper(), f" {text} ")
        yield from self.matches
        for size in self._sizes():
            yield from (((own or "a") * size)[:size], own.ljust(size, "a"), "😀" * size, own[:size] + " ")
        yield from ("", " ", "\x1f", "\ufeff", own.title(), *respellings(own))


def _exact(value: Any) -> Decimal | None:
    if isinstance(value, str | int | float | Decimal) and not isinstance(value, bool):
        with suppress(ValueError):
            exact = read_decimal(str(value))
            return exact if abs(exact.adjusted()) < 30 else None
    return None


def _filled(items: list[Any], size: int) -> list[Any]:
    return (items * size)[:size]


def _is_json(value: Any) -> bool:
    return not any(isinstance(part, Decimal | timedelta) for _, part in places(value))
