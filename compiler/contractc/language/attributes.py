"""The `@attributes` before a declaration or a field."""

from collections.abc import Collection
from typing import Any

from contractc import ir
from contractc.diagnostics import suggestion
from contractc.language import syntax, values
from contractc.language.problems import quoted
from contractc.language.types import CONTAINERS, SCALARS, Lowering

FORMS = {
    "deprecated": '`@deprecated` or `@deprecated("reason")`',
    "extra": "`@extra(ignore)`, `@extra(forbid)`, `@extra(allow)` or `@extra(Type)`",
    "interrupt": "`@interrupt`",
    "interrupt_args": "`@interrupt_args(Type)`",
    "resume": "`@resume(Type)`",
    "needs_data_proxy": "`@needs_data_proxy`",
    "hidden": "`@hidden(parameter, ...)`",
    "metadata": "`@metadata(key: value, ...)`",
}


class Attributes:
    """Each reader reports a malformed attribute, and then treats it as absent."""

    def __init__(self, head: syntax.Heading, lowering: Lowering, owner: str, allowed: Collection[str] = ()) -> None:
        self._head = head
        self._problems = lowering.problems
        self._given = self._problems.distinct(head.attributes, lambda a: (f"@{a.name}", a.span), "attribute")
        fitting = ["deprecated", *allowed]
        for attribute in head.attributes:
            if attribute.name not in fitting:
                names = [f"@{name}" for name in fitting]
                close = attribute.name not in FORMS and suggestion(f"@{attribute.name}", names)
                advice = close or f" It takes {quoted(names, 'and')}."
                if attribute.name in ("strict", "closed", "open", "forbid", "allow") and "extra" in fitting:
                    advice = " Write `@extra(forbid)` or `@extra(allow)`."
                elif attribute.name == "cluster":
                    advice = " The cluster goes in the name: `tool cluster.name`."
                self._problems.add("attribute", f"{owner} has no `@{attribute.name}`.{advice}", attribute.span)
                self._given.pop(f"@{attribute.name}", None)

    def _arguments(self, name: str, counts: Collection[int], kind: Any) -> tuple[Any, ...] | None:
        if not (attribute := self._given.get(f"@{name}")):
            return None
        if len(attribute.arguments) in counts and all(isinstance(argument, kind) for argument in attribute.arguments):
            return attribute.arguments
        self._problems.add("attribute", f"This is written {FORMS[name]}.", attribute.span)
        return None

    def notes(self) -> ir.Notes:
        reason = self._arguments("deprecated", (0, 1), syntax.Text)
        return ir.Notes(self._head.doc, deprecated=None if reason is None else "".join(part.text for part in reason))

    def flag(self, name: str) -> bool:
        return self._arguments(name, (0,), object) is not None

    def type(self, name: str) -> syntax.Type | None:
        found = self._arguments(name, (1,), syntax.Type)
        return found[0] if found else None

    def names(self, name: str) -> tuple[syntax.Named, ...]:
        return self._arguments(name, range(1, 10**6), syntax.Named) or ()

    def metadata(self) -> dict[str, Any]:
        entries = self._arguments("metadata", range(10**6), syntax.Setting) or ()
        with self._problems.collecting():
            return dict(values.plain(syntax.ObjectValue(entries, self._head.span)))
        return {}

    def extra(self, lowering: Lowering) -> ir.Object | None:
        """An object with no fields and this policy for undeclared keys."""
        match node := self.type("extra"):
            case None:
                return None
            case syntax.Named(name="ignore" | "forbid" | "allow" as policy, arguments=(), constraints=()):
                return ir.Object((), policy)
            case syntax.Named(name=word) if word.islower() and word not in (*SCALARS, *CONTAINERS):
                if word not in lowering.scope.declared and word not in lowering.scope.imported:
                    self._problems.add("attribute", f"This is written {FORMS['extra']}.", node.span)
                    return None
        return ir.Object((), "allow", lowering.type(node))
