"""A tool's attributes and clauses. Clauses add up, whether from a contract file, the decorator or the config."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from contractc import ir
from contractc.decorator import ToolSettings
from contractc.ir.tools import pascal_case
from contractc.language import syntax, values
from contractc.language.attributes import Attributes
from contractc.language.clauses import lower_rules
from contractc.language.declarations import Declarations, Shape, Slot
from contractc.language.definitions import ERROR_TYPE, DefinitionTable
from contractc.language.expressions import Environment
from contractc.language.fields import Typed
from contractc.language.problems import Problem, Problems, hint, problem
from contractc.language.scopes import Scope

_ATTRIBUTES = ("interrupt", "interrupt_args", "resume", "needs_data_proxy", "metadata")
LIMITS = {
    "timeout": ("timeout_ms", values.MILLISECONDS),
    "memory": ("memory_bytes", values.BYTES),
    "result_size": ("result_bytes", values.BYTES),
}


@dataclass(slots=True)
class Terms:
    """All that was said of one tool beyond its signature."""

    clauses: list[tuple[syntax.Clauses, Scope]] = field(default_factory=list)
    parts: dict[str, Any] = field(default_factory=dict)
    """Attributes of the `ir.Tool` to replace."""
    deprecated: str | None = None


class Tools:
    def __init__(self, declarations: Declarations, problems: Problems) -> None:
        self._declarations = declarations
        self._problems = problems
        self._predicates: dict[Scope, dict[str, ir.HostPredicate]] = {}

    def declared(self, node: syntax.Tool, scope: Scope) -> tuple[ir.Tool, Terms]:
        taking, sending = (self._declarations.lowering(scope, view) for view in ("input", "output"))
        attributes = Attributes(node.head, taking, "A tool", (*_ATTRIBUTES, "extra"))
        settings, terms = self._said(node, attributes, scope)
        slots = self._declarations.slots(node.parameters, taking, "parameter")
        record = attributes.extra(taking) or ir.Object((), "forbid")  # As a call refuses what it does not take.
        tool = ir.Tool(
            settings.name or "",
            settings.cluster or None,
            scope.module,
            self._made(node.head.name, "args", scope.module, record, slots, node.head.span),
            sending.type(node.result),
            attributes.notes(),
            is_interrupt=bool(settings.is_interrupt),
            needs_data_proxy=bool(settings.needs_data_proxy),
            metadata=ir.Json.of(settings.metadata or {}),
            span=node.head.span,
        )
        return tool, terms

    def bound(self, node: syntax.BoundTool, scope: Scope) -> tuple[ToolSettings, Terms]:
        lowering = self._declarations.lowering(scope, "input")
        attributes = Attributes(node.head, lowering, "A tool that is a Python function", (*_ATTRIBUTES, "hidden"))
        settings, terms = self._said(node, attributes, scope)
        return replace(settings, hidden=tuple(named.name for named in attributes.names("hidden")) or None), terms

    def unknown(self, node: syntax.BoundTool, scope: Scope) -> ir.Tool:
        """Stands for a function that was not found, so that its clauses are checked as far as they can be."""
        args = self._made(node.head.name, "args", scope.module, ERROR_TYPE, [], node.head.span)
        cluster, _, name = node.head.name.rpartition(".")
        return ir.Tool(name, cluster or None, scope.module, args, ERROR_TYPE, span=node.head.span)

    def _said(
        self, node: syntax.Tool | syntax.BoundTool, attributes: Attributes, scope: Scope
    ) -> tuple[ToolSettings, Terms]:
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", node.head.name):
            self._problems.add("tool", "A tool's name has letters, digits, `_` and `-`, between dots.", node.head.span)
        cluster, _, name = node.head.name.rpartition(".")
        views: dict[str, ir.View] = {"interrupt_args": "output", "resume": "input"}
        parts = {
            part: self._declarations.lowering(scope, view).type(written)
            for part, view in views.items()
            if (written := attributes.type(part))
        }
        settings = ToolSettings(
            name=name,
            cluster=cluster,
            description=node.head.doc or None,
            is_interrupt=attributes.flag("interrupt") or bool(parts) or None,
            needs_data_proxy=attributes.flag("needs_data_proxy") or None,
            metadata=attributes.metadata() or None,
        )
        return settings, Terms([(node.clauses, scope)], parts, attributes.notes().deprecated)

    def _made(
        self, tool: str, part: str, module: str, record: ir.Type, slots: list[Slot], span: ir.Span | None
    ) -> ir.Ref:
        name = pascal_case(f"{tool}_{part}")
        origin = f"{module}:{name}[{tool}]"
        definition = ir.Definition(origin, origin, name, name, module, record, ("input",), tool=tool, span=span)
        self._declarations.shapes[origin] = Shape(origin, definition, slots)
        return ir.Ref(origin)

    def prepare(self, name: str, terms: Terms) -> None:
        """Reach the types that the clauses need, while the Python reader can still be asked."""
        slots: dict[str, Slot] = {}
        for clauses, scope in terms.clauses:
            lowering = self._declarations.lowering(scope, "input")
            for slot in self._declarations.slots(clauses.context, lowering, "context field"):
                if slots.setdefault(slot.field.name, slot).field != slot.field:
                    message = f"The context of `{name}` already has another `{slot.field.name}`."
                    self._problems.add("duplicate", message, slot.field.span)
            self.predicates(scope)
        if slots:
            module, span = terms.clauses[0][1].module, next(iter(slots.values())).field.span
            terms.parts["context"] = self._made(name, "context", module, ir.Object(()), list(slots.values()), span)

    def predicates(self, scope: Scope) -> dict[str, ir.HostPredicate]:
        if scope not in self._predicates:
            self._predicates[scope] = {}
            for name, symbol in scope.predicates.items():
                node = symbol.declaration
                assert isinstance(node, syntax.Predicate)
                lowering = self._declarations.lowering(symbol.scope, "input")
                fields = [slot.field for slot in self._declarations.slots(node.parameters, lowering, "parameter")]
                for optional in (parameter for parameter in fields if not parameter.required):
                    message = "A predicate is given all its arguments. Write `| null` for one that may be absent."
                    self._problems.add("type", message, optional.span)
                self._predicates[scope][name] = ir.HostPredicate(name, tuple(fields), ir.Notes(node.head.doc))
        return self._predicates[scope]

    def completed(self, tool: ir.Tool, terms: Terms, table: DefinitionTable) -> ir.Tool:
        def variable(name: str, type_: ir.Type) -> Typed:
            try:
                return Typed(ir.Var(name, table.sort(type_, tool.span)), type_)
            except Problem:
                return Typed(ir.Var(name, ir.Sort("any")), ERROR_TYPE)

        tool = replace(tool, **terms.parts)
        if terms.deprecated is not None:
            tool = replace(tool, notes=replace(tool.notes, deprecated=terms.deprecated))
        args = variable("args", tool.args)
        before = {"context": variable("context", tool.context)} if tool.context else {}
        requires: list[ir.Rule] = []
        ensures: list[ir.Rule] = []
        limits: dict[str, int] = {}
        asked: dict[str, ir.HostPredicate] = {}
        for clauses, scope in terms.clauses:
            environment = Environment(table, args, before, self._predicates[scope])
            pre = lower_rules(clauses.requires, "requires", environment, self._problems)
            post: tuple[ir.Rule, ...] = ()
            if clauses.ensures:
                after = replace(environment, variables={**before, "result": variable("result", tool.result)})
                post = lower_rules(clauses.ensures, "ensures", after, self._problems)
            requires += pre
            ensures += post
            self._note_calls((*pre, *post), scope, asked)
            for setting in self._problems.distinct(
                clauses.limits, lambda s: (s.key.text, s.key.span), "limit"
            ).values():
                with self._problems.collecting():
                    key, amount = _limit(setting)
                    limits[key] = min(amount, limits.get(key, amount))
        return replace(
            tool,
            requires=tuple(dict.fromkeys(requires)),
            ensures=tuple(dict.fromkeys(ensures)),
            depends=tuple({name.text: None for clauses, _ in terms.clauses for name in clauses.depends}),
            capabilities=tuple({name.text: None for clauses, _ in terms.clauses for name in clauses.capabilities}),
            limits=ir.Limits(**limits),
            predicates=tuple(asked[name] for name in sorted(asked)),
        )

    def _note_calls(self, clauses: tuple[ir.Rule, ...], scope: Scope, asked: dict[str, ir.HostPredicate]) -> None:
        for clause in clauses:
            for name in {node.name: None for node in ir.subexpressions(clause.test) if isinstance(node, ir.Predicate)}:
                declared = self._predicates[scope][name]
                if asked.setdefault(name, declared).parameters != declared.parameters:
                    message = f"This tool has two predicates `{name}`, whose parameters differ. Rename one."
                    self._problems.add("duplicate", message, clause.span)


def _limit(setting: syntax.Setting) -> tuple[str, int]:
    word = setting.key.text
    if word not in LIMITS:
        raise problem("unknown", f"There is no limit `{word}`.{hint(word, LIMITS)}", setting.key.span)
    key, units = LIMITS[word]
    if (amount := values.amount(setting.value, units)) <= 0:
        raise problem("value", "A limit is above 0.", setting.value.span)
    return key, amount
