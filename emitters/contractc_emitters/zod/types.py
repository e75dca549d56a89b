"""TypeScript types written out, for the recursive definitions whose types cannot be inferred."""

from typing import Any

from contractc.api import ir, layout
from contractc_emitters.zod import classes, syntax
from contractc_emitters.zod.plan import has_own_key
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.unions import alternatives, takes_anything


def has_finite_keys(contract: ir.Contract, node: ir.Map) -> bool:
    return all(isinstance(key, ir.Literal | ir.Never) for key in alternatives(contract, node.key))


def holder_keys(node: ir.Object) -> list[str]:
    """Keys that are no fields, but must be kept because a field is read from inside them."""
    heads = {str(path[0]): None for field in node.fields if not has_own_key(field) for path in field.lookup}
    return [head for head in heads if not any(field.key == head and has_own_key(field) for field in node.fields)]


class Types:
    """Prints what Zod would infer: the type after parsing, or the one before."""

    def __init__(self, scope: Scope, *, parsed: bool) -> None:
        self.scope = scope
        self.parsed = parsed

    def declaration(self, name: str, definition: ir.Definition) -> Doc:
        parts = self._members(definition.type)
        if self.parsed and self.scope.plan.is_branded(definition):
            parts = [[self._operand(definition.type), " & ", classes.brand_type(self.scope, definition.source_name)]]
        if len(parts) == 1:
            return [f"export type {name} = ", parts[0], ";"]
        listed = layout.join([layout.LINE, "| "], parts)
        return layout.group(f"export type {name} =", layout.indent(layout.LINE, layout.if_broken("| "), listed), ";")

    def of(self, node: ir.Type) -> Doc:
        parts = self._members(node)
        return parts[0] if len(parts) == 1 else layout.group(layout.indent(layout.join([layout.LINE, "| "], parts)))

    def _operand(self, node: ir.Type) -> Doc:
        return self.of(node) if len(self._members(node)) == 1 else ["(", self.of(node), ")"]

    def _members(self, node: ir.Type) -> list[Doc]:
        match node:
            case ir.Checked():
                return self._members(node.inner)
            case ir.Union():
                parts = [part for member in node.members for part in self._members(member)]
                return list({layout.flat(part): part for part in parts}.values())
            case ir.Literal():
                return [_literal(item.value) for item in node.values]
            case ir.Decimal() if node.numbers:
                return ["string", "number"]
        return [self._single(node)]

    def _single(self, node: ir.Type) -> Doc:
        match node:
            case ir.Ref():
                return self.scope.type(node.id, parsed=self.parsed)
            case ir.Array():
                return [self._operand(node.item), "[]"]
            case ir.Tuple():
                required = len(node.items) - node.optional
                items = [self.of(item) for item in node.items[:required]]
                items += [["(", self.of(item), " | undefined)?"] for item in node.items[required:]]
                return syntax.array(items + ([["...", self._operand(node.rest), "[]"]] if node.rest else []))
            case ir.Map() if has_finite_keys(self.scope.plan.contract, node):
                return ["{ [key in ", self.of(node.key), "]?: ", self.of(node.value), " }"]
            case ir.Map():
                return ["{ [key: string]: ", self.of(node.value), " }"]
            case ir.Object():
                return self._object(node)
            case ir.Integer() | ir.Number():
                return "number"
            case ir.Unknown() | ir.Opaque():
                return "unknown"
            case ir.File():
                return "globalThis.Blob"
            case ir.Never() | ir.Null() | ir.Boolean():
                return node.kind
        return "string"

    def _object(self, node: ir.Object) -> Doc:
        lines: list[Doc] = []
        for field in filter(has_own_key, node.fields):
            if self.parsed:
                lines += syntax.doc_comment(field.notes, self.scope.plan.options.width - 2)
            present = field.required or (self.parsed and field.default is not None)
            if self.scope.plan.dialect.is_v3 and takes_anything(self.scope.plan.contract, field.type):
                present = False  # Zod 3 infers that for whatever may be undefined.
            type_ = self.of(field.type)
            lines.append(
                [syntax.property_name(field.key), *([": ", type_] if present else ["?: ", type_, " | undefined"]), ";"]
            )
        lines += [f"{syntax.property_name(key)}?: unknown;" for key in holder_keys(node)]
        if node.extra_type:
            return [syntax.block(lines), " & { [key: string]: ", self.of(node.extra_type), " }"]
        return syntax.block(lines + ["[key: string]: unknown;"] * (node.extra == "allow"))


def both_types(scope: Scope, node: ir.Type) -> list[Doc]:
    """A type after parsing, and before."""
    return [Types(scope, parsed=parsed).of(node) for parsed in (True, False)]


def _literal(data: Any) -> Doc:
    """`oneOf` infers wide types for arrays and objects."""
    return "object" if isinstance(data, list | dict) else syntax.value(data)
