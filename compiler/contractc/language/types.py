"""Type expressions as IR. A name becomes a reference, so nothing here looks inside another definition."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from contractc import ir
from contractc.diagnostics import suggestion
from contractc.language import syntax, values
from contractc.language.constraints import constrained
from contractc.language.definitions import ERROR_TYPE
from contractc.language.mistakes import EXTRA_KEYS
from contractc.language.problems import Problems, problem
from contractc.language.scopes import Scope, Symbol

SCALARS: Mapping[str, ir.Type] = {
    "string": ir.String(),
    "int": ir.Integer(),
    "float": ir.Number(),
    "bool": ir.Boolean(),
    "decimal": ir.Decimal(),
    "date": ir.Temporal("date"),
    "time": ir.Temporal("time"),
    "datetime": ir.Temporal("datetime"),
    "duration": ir.Temporal("duration"),
    "url": ir.Url(),
    "email": ir.String(format="email"),
    "bytes": ir.Bytes(),
    "null": ir.Null(),
    "true": ir.Literal((ir.Json("true"),)),
    "false": ir.Literal((ir.Json("false"),)),
    "any": ir.Unknown(),
    "never": ir.Never(),
}
CONTAINERS = {"list": "list<Item>", "set": "set<Item>", "map": "map<Key, Value>", "tuple": "tuple<First, Second>"}
_ELSEWHERE = {
    "str": "string", "integer": "int", "number": "float", "double": "float", "boolean": "bool", "dict": "map",
    "record": "map", "array": "list", "object": "JsonObject", "none": "null", "void": "null", "undefined": "null",
    "timedelta": "duration", "json": "any", "optional": "Type | null",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Lowering:
    scope: Scope
    view: ir.View
    problems: Problems
    refer: Callable[[Symbol, ir.View, syntax.Named], ir.Type]
    map_keys: list[tuple[ir.Type, ir.Span]]
    """Collects the types used as keys, which can be judged only when every definition is there."""

    def type(self, node: syntax.Type) -> ir.Type:
        with self.problems.collecting():
            match node:
                case syntax.Text():
                    return ir.literal(ir.Json.of(node.text))
                case syntax.Number():
                    return ir.literal(ir.Json.of(values.number(node)))
                case syntax.Choice():
                    return self.choice(node.members)
                case syntax.Named():
                    return self._named(node)
        return ERROR_TYPE

    def choice(self, nodes: tuple[syntax.Type, ...]) -> ir.Type:
        """Literals are gathered into one, where the first stood."""
        whole = ir.union(*map(self.type, nodes))
        members = whole.members if isinstance(whole, ir.Union) else ()
        literal = ir.literal(*(value for m in members if isinstance(m, ir.Literal) for value in m.values))
        first = next((member for member in members if isinstance(member, ir.Literal)), None)
        kept = [literal if m is first else m for m in members if m is first or not isinstance(m, ir.Literal)]
        return ir.union(*kept) if first else whole

    def _named(self, node: syntax.Named) -> ir.Type:
        symbol = self.scope.find(node.name)
        if not symbol and node.name in CONTAINERS:
            return constrained(self._container(node), node)
        if not symbol and node.name not in SCALARS:
            other = _ELSEWHERE.get(node.name.lower())
            known = [*SCALARS, *CONTAINERS, *self.scope.names()]
            advice = f" Did you mean `{other}`?" if other else suggestion(node.name, known)
            advice = f" {EXTRA_KEYS}" if node.name in ("forbid", "allow", "ignore") else advice
            raise problem("unknown", f"There is no type `{node.name}`.{advice}", node.span)
        if node.arguments:
            raise problem("type", f"`{node.name}` takes nothing in `<...>`.", node.span)
        if not symbol:
            return constrained(SCALARS[node.name], node)
        if node.constraints:
            message = f"Only a built-in type takes constraints. Write `type Name = {node.name} {{ check ... }}`."
            raise problem("constraint", message, node.constraints[0].key.span)
        return self.refer(symbol, self.view, node)

    def _container(self, node: syntax.Named) -> ir.Type:
        types = [self.type(argument.type) for argument in node.arguments]
        marks = [argument.mark for argument in node.arguments]
        if node.name == "tuple" and marks:
            if marks != sorted(marks, key=("", "?", "...").index) or marks.count("...") > 1:
                message = "A tuple has its required items, then any `Optional?` ones, then at most one `...Rest`."
                raise problem("type", message, node.span)
            rest = types.pop() if "..." in marks else None
            return ir.Tuple(tuple(types), marks.count("?"), rest)
        if marks != [""] * (2 if node.name == "map" else 1):
            raise problem("type", f"A {node.name} is written `{CONTAINERS[node.name]}`.", node.span)
        if node.name == "map":
            self.map_keys.append((types[0], node.arguments[0].type.span))
            return ir.Map(types[0], types[1])
        return ir.Array(types[0], is_set=node.name == "set")
