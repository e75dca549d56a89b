"""What one generated file has used so far, from which its imports follow."""

from collections import defaultdict

from contractc.api import Diagnostic, ir, loss, patterns
from contractc_emitters.zod.plan import Plan, schema_name


class Scope:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.helpers: set[str] = set()
        self.uses_zod = False
        self.imports: defaultdict[str, set[str]] = defaultdict(set)
        """Import specifiers by file stem."""
        self.losses: list[Diagnostic] = []

    def helper(self, name: str) -> str:
        self.helpers.add(name)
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

    def can_print(self, pattern: ir.Pattern, what: str, owner: ir.Definition, field: ir.Field | None) -> bool:
        """Whether JavaScript can express a pattern. If not, the loss of `what` is reported."""
        try:
            patterns.to_javascript(pattern)
        except patterns.Untranslatable as reason:
            message = (
                f"Zod does not check {what}, because JavaScript cannot express `{pattern.source}`: {reason}. "
                "Rewrite the pattern without that, or check it by hand."
            )
            self.losses.append(loss("pattern", message, owner, field))
            return False
        return True
