"""The residual program: the statements left for the rule to run, their variables, and which of those are unknown."""

import ast
from dataclasses import replace
from itertools import chain, repeat

from contractc import ir
from contractc.ir.expressions import Body
from contractc.pyeval import types
from contractc.pyeval.frames import Frame, excerpt
from contractc.pyeval.merging import group_by_type
from contractc.pyeval.signals import OutOfFuel, Reason
from contractc.pyeval.values import Choice, Entries, Items, Symbolic, Value
from contractc.rules import conjoin, negate
from contractc.rules.logic import TRUE, fresh, is_path, is_table, size
from contractc.rules.passes.names import rename
from contractc.rules.sorts import BOOLEAN

MOST_UNKNOWNS = 2500
"""Code that makes more has gone deep into what only the backend can do."""
_PLACES = ("first", "second", "third")
_MOST_IN_A_TEST = 40
_MOST_IN_A_TABLE = 16


class Builder:
    def __init__(self) -> None:
        self.block: list[ir.Statement] = []
        """Where the next statement goes."""
        self.unknowns: dict[str, Reason] = {}
        """The variables that stand for what is not known, or that were computed from those."""
        self.definitions: dict[str, ir.Expr] = {}
        self.names: dict[str, str] = {}
        """For a variable of our own, a name like that of the author's which it was first put in."""
        self.syntax: tuple[Frame, ast.AST] | None = None
        """What to blame."""
        self._bound: dict[int, Value] = {}

    def program(self) -> tuple[Body, dict[str, Reason]]:
        """The statements so far, and why each of their unknown variables is unknown."""
        names = {old: new for old, new in self.names.items() if old not in self.unknowns}
        return rename(tuple(self.block), names), self.unknowns

    # What is not known

    def reason(self, why: str = "") -> Reason:
        if self.syntax is None:
            return Reason("", why)
        frame, node = self.syntax
        return Reason(excerpt(node), why, frame.span(node))

    def unknown(self, why: str | Reason | None = None, type_: types.Type = types.OPAQUE) -> Symbolic:
        if len(self.unknowns) > MOST_UNKNOWNS:
            raise OutOfFuel
        variable = fresh("_unknown", types.sort_of(type_))
        self.unknowns[variable.name] = why if isinstance(why, Reason) else self.reason(why or "")
        return Symbolic(variable, type_)

    def unknown_test(self, why: str | Reason | None = None) -> ir.Expr:
        return self.unknown(why, types.BOOL).expr

    def why_unknown(self, *roots: ir.Expr) -> Reason | None:
        """Why some expression is not known, if one is not."""
        names = (each.name for each in ir.subexpressions(*roots) if isinstance(each, ir.Var))
        return next((self.unknowns[name] for name in names if name in self.unknowns), None) if self.unknowns else None

    def reason_of(self, *values: Value) -> Reason | None:
        """Why one of some values is not known, if a symbolic one is not."""
        return self.why_unknown(*(value.expr for value in values if isinstance(value, Symbolic)))

    # Bindings

    def definition(self, expr: ir.Expr) -> ir.Expr:
        """What a variable was assigned; any other expression as it is."""
        return self.definitions.get(expr.name, expr) if isinstance(expr, ir.Var) else expr

    def let(self, expr: ir.Expr, name: str = "_", *guards: ir.Expr) -> ir.Expr:
        """An expression that is short enough to repeat. `guards` say when the given one has an answer."""
        self.name(expr, name)
        return expr if _is_short(expr) else self.define(expr, name, conjoin(*guards))

    def name(self, expr: ir.Expr, name: str) -> None:
        """A variable of our own takes the first name that the author gives to its value."""
        if isinstance(expr, ir.Var) and expr.name.startswith("_") and not name.startswith("_"):
            self.names.setdefault(expr.name, f"{name.partition('#')[0]}#{expr.name.partition('#')[2]}")

    def define(self, expr: ir.Expr, name: str = "_", guard: ir.Expr = TRUE) -> ir.Var:
        variable = fresh(name, expr.sort)
        assignment = ir.Assign(variable, expr)
        self.block.append(assignment if guard == TRUE else ir.If(guard, (assignment,)))
        self.definitions[variable.name] = expr
        if why := self.why_unknown(expr):
            self.unknowns[variable.name] = why
        return variable

    def bind(self, value: Value, name: str = "_", *guards: ir.Expr, contents: bool = False) -> Value:
        """A value that is short enough to use many times."""
        return self._bind(group_by_type(value, contents=contents) if isinstance(value, Choice) else value, name, guards)

    def _bind(self, value: Value, name: str, guards: tuple[ir.Expr, ...]) -> Value:
        match value:
            case Symbolic():
                expr = self.let(value.expr, name, *guards)
                return value if expr is value.expr else replace(value, expr=expr)
            case Choice():
                test = self.let(value.test, "_test", *guards)
                then = self._bind(value.then, name, (*guards, test))
                otherwise = self._bind(value.otherwise, name, (*guards, negate(test)))
                return Choice(test, then, otherwise)
            case Items() if value.cls is not list or len(value.entries) < _MOST_IN_A_TEST:
                names = chain(_PLACES if value.cls is tuple else (), repeat("item"))
                return Items(
                    value.cls, tuple((t, self._bind_part(v, next(names), *guards, t)) for t, v in value.entries)
                )
            case Entries():
                entries = {key: self._bind_part(item, key, *guards) for key, item in value.entries.items()}
                return replace(value, entries=entries)
        return value

    def _bind_part(self, part: Value, name: object, *guards: ir.Expr) -> Value:
        """A collection is bound after each change, which leaves most of its parts as they were."""
        if id(part) not in self._bound:
            part = self.bind(part, f"_{name}", *guards)
            self._bound[id(part)] = part
        return part


def _is_short(expr: ir.Expr) -> bool:
    """Whether an expression may be repeated, rather than given a variable."""
    if isinstance(expr, ir.Const):
        return True
    if expr.sort == BOOLEAN:
        return size(expr) <= _MOST_IN_A_TEST
    return is_path(expr) or (is_table(expr) and size(expr) <= _MOST_IN_A_TABLE)
