"""The work list of declared types: each is given its shape once for each view, and refers to the others by id."""

import textwrap
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from contractc import ir
from contractc.language import syntax, values
from contractc.language.attributes import Attributes
from contractc.language.definitions import ERROR_TYPE
from contractc.language.problems import Problems, problem
from contractc.language.scopes import Declared, FromPython, Scope, Symbol
from contractc.language.types import Lowering
from contractc.rules.operations.row import identity


@dataclass(frozen=True, slots=True)
class Slot:
    """A field whose default is still as it was written."""

    field: ir.Field
    default: syntax.Value | None = None


@dataclass(slots=True)
class Shape:
    """A definition, and the parts of its declaration that wait for the other definitions."""

    family: str
    definition: ir.Definition
    slots: list[Slot] = field(default_factory=list)
    bases: list[tuple[ir.Type, syntax.Name]] = field(default_factory=list)
    own_extra: bool = False
    tagged: syntax.Union | None = None
    checks: tuple[syntax.Rule, ...] = ()
    scope: Scope | None = None


class Declarations:
    def __init__(
        self, views: tuple[ir.View, ...], problems: Problems, python: Callable[[FromPython, ir.View], ir.Type | None]
    ) -> None:
        """`python` gives a reference to a Python type, or None for what is no type."""
        self.shapes: dict[str, Shape] = {}
        self.map_keys: list[tuple[ir.Type, ir.Span]] = []
        self._views = views
        self._problems = problems
        self._python = python
        self._reached: set[str] = set()
        self._pending: deque[tuple[Declared, ir.View]] = deque()

    def lowering(self, scope: Scope, view: ir.View) -> Lowering:
        return Lowering(scope, view, self._problems, self._refer, self.map_keys)

    def reach(self, symbol: Declared, view: ir.View) -> ir.Ref:
        # As for Python's types, one that is reached gets all the views that were asked for.
        for wanted in (view, *self._views) if view in self._views else (view,):
            if (id_ := f"{family_of(symbol)}@{wanted}") not in self._reached:
                self._reached.add(id_)
                self._pending.append((symbol, wanted))
        return ir.Ref(f"{family_of(symbol)}@{view}")

    def drain(self) -> None:
        while self._pending:
            shape = self._shape(*self._pending.popleft())
            self.shapes[shape.definition.id] = shape

    def slots(self, fields: Iterable[syntax.Field], lowering: Lowering, noun: str) -> list[Slot]:
        slots = []
        for name, node in self._problems.distinct(fields, lambda f: (f.head.name, f.head.span), noun).items():
            notes = Attributes(node.head, lowering, f"A {noun}").notes()
            required = not (node.optional or node.default)
            made = ir.Field(name, name, lowering.type(node.type), required, notes=notes, span=node.head.span)
            slots.append(Slot(made, node.default))
        return slots

    def _refer(self, symbol: Symbol, view: ir.View, node: syntax.Named) -> ir.Type:
        if isinstance(symbol, FromPython):
            if found := self._python(symbol, view):
                return found
            raise problem("type", f"`{node.name}` is a Python {type(symbol.value).__name__}, not a type.", node.span)
        if isinstance(symbol.declaration, syntax.Predicate):
            raise problem("type", f"`{node.name}` is a predicate, not a type.", node.span)
        return self.reach(symbol, view)

    def _shape(self, symbol: Declared, view: ir.View) -> Shape:
        node, family = symbol.declaration, family_of(symbol)
        lowering = self.lowering(symbol.scope, view)
        is_record = isinstance(node, syntax.Record)
        attributes = Attributes(node.head, lowering, "A record" if is_record else "This type", ["extra"] * is_record)
        blank = ir.Definition(
            f"{family}@{view}", family, node.head.name, node.head.name, symbol.scope.module, ERROR_TYPE, (view,),
            semantic=isinstance(node, syntax.Alias) and node.semantic, notes=attributes.notes(), span=node.head.span,
        )  # fmt: skip
        shape = Shape(family, blank, scope=symbol.scope)
        type_: ir.Type = ERROR_TYPE
        match node:
            case syntax.Record():
                extra = attributes.extra(lowering)
                type_, shape.own_extra, shape.checks = extra or ir.Object(()), bool(extra), node.checks
                shape.slots = self.slots(node.fields, lowering, "field")
                for base in self._problems.distinct(node.bases, lambda b: (b.text, b.span), "base").values():
                    shape.bases.append((lowering.type(syntax.Named(base.text, (), (), base.span)), base))
            case syntax.Alias():
                type_, shape.checks = lowering.type(node.type), node.checks
            case syntax.Enum():
                with self._problems.collecting():
                    type_ = self._enum(node)
                blank = replace(blank, notes=replace(blank.notes, description=_described(node)))
            case syntax.Union(tag=None):
                type_ = lowering.choice(node.members)
            case syntax.Union():
                type_, shape.tagged = ir.Union(tuple(map(lowering.type, node.members))), node
        shape.definition = replace(blank, type=type_)
        return shape

    def _enum(self, node: syntax.Enum) -> ir.Literal:
        members = self._problems.distinct(node.members, lambda member: (member.head.name, member.head.span), "member")
        seen: dict[object, str] = {}
        found = []
        for name, member in members.items():
            key, written = member.head, member.value
            value = name if written is None else values.plain(written)
            if not isinstance(value, str | int | float):
                raise problem("value", "An enum's value is text, a number, `true` or `false`.", (written or key).span)
            if (first := seen.setdefault(identity(value), name)) != name:
                raise problem("duplicate", f"`{name}` has the same value as `{first}`.", key.span)
            found.append(ir.Json.of(value))
        return ir.Literal(tuple(found), tuple(members))


def _described(node: syntax.Enum) -> str:
    """Few targets have a place for a member's description, so it joins the enum's, under the value that is sent."""
    lines = []
    for member in (member for member in node.members if member.head.doc):
        written = member.value or syntax.Text(member.head.name, member.head.span)
        value = written.digits if isinstance(written, syntax.Number) else getattr(written, "text", "")
        lines.append(f"- `{value}`: {textwrap.indent(member.head.doc, '  ').lstrip()}")
    return "\n\n".join(filter(None, [node.head.doc, "\n".join(lines)]))


def family_of(symbol: Declared) -> str:
    return f"{symbol.scope.module}:{symbol.declaration.head.name}"
