"""What one generated file has used so far, from which its imports follow."""

from collections import defaultdict

from contractc.api import Diagnostic, ir, layout, loss, patterns
from contractc_emitters.zod import syntax
from contractc_emitters.zod.plan import Plan, schema_name

_PARAMETERS = frozenset({"value", "args", "result", "context", "ask", "item", "tools"})
_ONLY_FOR_TYPES = frozenset({"boolean", "number", "object", "string", "symbol", "type", "unique", "unknown"})
"""No type may have one of these names, so a variable or function may."""


class Scope:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.helpers: set[str] = set()
        self.uses_zod = False
        self.imports: defaultdict[str, set[str]] = defaultdict(set)
        """Import specifiers by file stem."""
        self.losses: list[Diagnostic] = []
        self.names: dict[object, str] = {}
        """What each function, and each schema that a rule tests for, is called in this file."""
        self.locals: set[str] = set()
        """Those names."""
        self.pending: list[layout.Doc] = []
        """Their declarations, until they are put above the next definition."""

    def helper(self, name: str) -> str:
        name = self.plan.renamed.get(name, name)
        self.helpers.add(name)
        return name

    def helper_type(self, name: str) -> str:
        name = self.plan.renamed.get(name, name)
        self.helpers.add(f"type {name}")
        return name

    def is_reserved(self, name: str) -> bool:
        """Whether a variable or function of that name would hide something that generated code may use."""
        is_taken = self.plan.is_taken(name) and name not in _ONLY_FOR_TYPES
        return is_taken or name in syntax.GLOBALS or name in self.plan.helpers.names

    def claim(self, thing: object, wanted: str) -> str:
        """A top-level name of its own."""
        name, number = wanted, 1
        while self.is_reserved(name) or name in self.locals or name in _PARAMETERS:
            number += 1
            name = f"{wanted}{number}"
        self.locals.add(name)
        self.names[thing] = name
        return name

    def schema(self, id_: str) -> str:
        name = schema_name(self.plan.contract.by_id[id_].name)
        self.imports[self.plan.home[id_]].add(name)
        return name

    def type(self, id_: str, *, parsed: bool) -> str:
        """The name of a definition's type: after parsing, or before."""
        name = self.plan.contract.by_id[id_].name
        if parsed or id_ not in self.plan.filled:
            name = self.plan.type_name(name)
        elif id_ in self.plan.spelled_out:
            name = self.plan.input_name(name)
        else:
            return f"z.input<typeof {self.schema(id_)}>"
        self.imports[self.plan.home[id_]].add(f"type {name}")
        return name

    def can_print(self, used: ir.Pattern | ir.Regex, what: str, owner: ir.Definition, field: ir.Field | None) -> bool:
        """Whether JavaScript can express a pattern. If not, the loss of `what` is reported."""
        pattern = used.pattern if isinstance(used, ir.Regex) else used
        try:
            (patterns.to_javascript_groups if isinstance(used, ir.Regex) else patterns.to_javascript)(pattern)
        except patterns.Untranslatable as reason:
            message = (
                f"Zod does not check {what}, because JavaScript cannot express `{pattern.source}`: {reason}. "
                "Rewrite the pattern without that, or check it by hand."
            )
            self.losses.append(loss("pattern", message, owner, field))
            return False
        return True
