"""The static type of each node. It may be wider than the check: constraints and formats have no static form."""

from contractc.api import ir, layout
from contractc_emitters.python.scope import Scope
from contractc_emitters.python_printer.syntax import Doc, enclosed, literal, parenthesised_if_broken

# Each `|` nests one level deeper in Python's compiler, and copies all the members before it.
_MOST_BARS = 24

_PLAIN = {
    "null": "None",
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "string": "str",
    "url": "str",
    "bytes": "str",
    "temporal": "str",
}


class Annotations:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def inside(self, node: ir.Type) -> Doc:
        """For a place within brackets."""
        doc, has_bars = self._joined(node)
        return layout.group(doc) if has_bars else doc

    def statement(self, node: ir.Type) -> Doc:
        """For the end of a statement."""
        doc, has_bars = self._joined(node)
        return parenthesised_if_broken(layout.group(doc)) if has_bars else doc

    def alias(self, node: ir.Type) -> Doc:
        """As `statement`, but never a bare string, which `|` could not take."""
        doc = self.statement(node)
        return self._generic("Union", doc) if _is_quoted(doc) else doc

    def _joined(self, node: ir.Type) -> tuple[Doc, bool]:
        members = self._members(node)
        if len(members) > 1:
            members = list({layout.flat(member): member for member in members}.values())
        if len(members) == 1:
            return members[0], False
        if len(members) <= _MOST_BARS and not any(map(_is_quoted, members)) and not self._opens_with_null(node):
            return layout.join([layout.LINE, "| "], members), True
        if members[1:] == ["None"]:
            return self._generic("Optional", members[0]), False
        return self._generic("Union", *members), False

    def _opens_with_null(self, node: ir.Type) -> bool:
        """`None | None` is an error, and an alias can hide the first."""
        return isinstance(node, ir.Union) and isinstance(self._scope.plan.contract.resolve(node.members[0]), ir.Null)

    def _generic(self, name: str, *arguments: Doc) -> Doc:
        opening = f"{name if name.islower() else self._scope.typing(name)}["
        return (
            enclosed(opening, arguments[0], "]") if len(arguments) == 1 else layout.bracketed(opening, arguments, "]")
        )

    def _members(self, node: ir.Type) -> list[Doc]:
        if plain := _PLAIN.get(node.kind):
            return [plain]
        match node:
            case ir.Ref():
                return [self._name(node)]
            case ir.Union():
                return [doc for member in node.members for doc in self._members(member)]
            case ir.Checked():
                return self._members(node.inner)
            case ir.Literal():
                return self._literal([value.value for value in node.values])
            case ir.Decimal():
                return ["str", "float"] if node.numbers else ["str"]
            case ir.Array():
                return [self._generic("list", self.inside(node.item))]
            case ir.Tuple():
                return [self._generic("list", self.inside(ir.union(*ir.children(node))))]
            case ir.Map():
                is_text = isinstance(self._scope.plan.contract.resolve(node.key), ir.String | ir.Literal)
                return [self._generic("dict", self.inside(node.key) if is_text else "str", self.inside(node.value))]
            case _:
                return [self._scope.typing("Never" if isinstance(node, ir.Never) else "Any")]

    def _name(self, ref: ir.Ref) -> str:
        scope = self._scope
        name = scope.refer(ref.id, scope.plan.names.of[ref.id].declared.type)
        if ref.id in scope.declared or not scope.is_late(scope.plan.contract.by_id[ref.id].module):
            return name
        scope.is_reusable = False
        return f'"{name}"'

    def _literal(self, values: list[object]) -> list[Doc]:
        """`Literal` holds no floats, lists or objects."""
        exact = [literal(value) for value in values if not isinstance(value, float | list | dict)]
        members = [self._generic("Literal", *exact)] if exact else []
        for value in values:
            if isinstance(value, float):
                members.append("float")
            elif isinstance(value, list | dict):
                any_ = self._scope.typing("Any")
                members.append(f"list[{any_}]" if isinstance(value, list) else f"dict[str, {any_}]")
        return members


def _is_quoted(doc: Doc) -> bool:
    return isinstance(doc, str) and doc.startswith('"')
