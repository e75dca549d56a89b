"""Each node as one of the runtime's shapes: a description that is built and walked only to explain a failure.

A scalar that takes more than a few comparisons has no quick form. Its shape is a constant, which the quick check asks.
"""

from contractc.api import ir, layout, patterns
from contractc_emitters.python.rules import rules_constant, steps_constant
from contractc_emitters.python.scope import Scope
from contractc_emitters.python_printer.expressions import READERS
from contractc_emitters.python_printer.syntax import Doc, call, literal, place, string

_BARE = {"unknown": "Anything", "opaque": "Anything", "never": "Nothing", "null": "Null", "boolean": "Boolean"}
_ZONES = {"optional": ("", ""), "required": ("AWARE_", " with a zone"), "forbidden": ("NAIVE_", " without a zone")}


def is_intricate(node: ir.Type) -> bool:
    """Whether a scalar's quick check defers to its shape."""
    match node:
        case ir.Decimal() | ir.Url() | ir.Bytes():
            return True
        case ir.Temporal():
            return bool(node.unit == "duration" or node.min or node.max or node.when)
        case ir.String():
            return node.trimmed and bool(node.min_length or node.max_length is not None or node.patterns)
    return False


def is_counted_set(node: ir.Array) -> bool:
    """Whether repeats can change the verdict."""
    return node.is_set and ((node.min_length or 0) > 1 or node.max_length is not None)


def where(field: ir.Field) -> Doc:
    """A field's key, or the list of its places."""
    return layout.bracketed("[", map(place, field.lookup), "]") if field.lookup else string(field.key)


class Shapes:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def of(self, node: ir.Type) -> Doc:
        """A shape, or the function that builds a named one."""
        if is_intricate(node):
            return self.constant(node)
        match node:
            case ir.Ref():
                return self._scope.refer(node.id, self._scope.plan.names.of[node.id].shape)
            case ir.Union():
                return self._tagged(node, node.tag) if node.tag else self._union(node)
            case ir.Array():
                if is_counted_set(node):
                    return self._new("Set", self.of(node.item), read=self.item_reader(node), **_lengths(node))
                return self._new("Array", self.of(node.item), **_lengths(node))
            case ir.Tuple():
                least = str(len(node.items) - node.optional) if node.optional else None
                rest = self.of(node.rest) if node.rest else None
                return self._new("Tuple", *map(self.of, node.items), min_length=least, rest=rest)
            case ir.Map():
                key = self.of(self.key_type(node))
                return self._new("Map", key, self.of(node.value), read=self.key_reader(node), **_lengths(node))
            case ir.Checked():
                return self.checked(node, self.of(node.inner))
            case _:
                return self._scalar(node)

    def constant(self, node: ir.Type) -> str:
        return self._scope.constant(node, "", lambda: self._scalar(node))

    def checked(self, node: ir.Checked, inner: Doc) -> Doc:
        rules = rules_constant(self._scope, node)
        if steps := steps_constant(self._scope, node):
            return self._new("Prepared", steps, inner, *([rules] if rules else []))
        return self._new("Checked", inner, rules) if rules else inner

    def extra(self, node: ir.Object) -> Doc | None:
        """What an object's undeclared keys may hold; None for anything."""
        return "False" if node.extra == "forbid" else self.of(node.extra_type) if node.extra_type else None

    def patterns(self, node: ir.String) -> list[str]:
        """The names of the patterns that Python can run."""
        names = []
        for pattern in node.patterns:
            try:
                names.append(self._scope.pattern(pattern))
            except patterns.Untranslatable as reason:
                message = f"The pattern `{pattern.source}` is not checked, because Python cannot run it ({reason})."
                self._scope.lose("pattern", f"{message} Rewrite it without that.")
        return names

    def format(self, name: ir.Format) -> str:
        return self._scope.helper(name.upper().replace("-", "_"))

    def spelling(self, node: ir.Temporal) -> str:
        """The pattern that a temporal value matches."""
        return self._scope.helper(_zone(node)[0] + node.unit.upper())

    def key_type(self, node: ir.Map) -> ir.Type:
        return ir.String() if isinstance(node.key, ir.Unknown | ir.Opaque) else node.key

    def key_reader(self, node: ir.Map) -> str | None:
        contract = self._scope.plan.contract
        if not isinstance(contract.resolve(node.key), ir.Integer):
            return None
        return self._scope.helper("integer_or_text" if ir.has_steps(node.key, contract.by_id) else "integer_key")

    def item_reader(self, node: ir.Array) -> str | None:
        """For a set of values that have several spellings, what reads them. Steps may take any spelling."""
        if ir.has_steps(node.item, self._scope.plan.contract.by_id):
            return None
        kinds, seen, pending = set(), set(), [node.item]
        while pending:
            item = self._scope.plan.contract.resolve(pending.pop())
            if not isinstance(item, ir.Union | ir.Array | ir.Tuple):
                kinds.add(item.unit if isinstance(item, ir.Temporal) else item.kind)
            elif id(item) not in seen:
                seen.add(id(item))
                pending += ir.children(item)
        kinds.discard("null")
        reader = READERS.get(kinds.pop()) if len(kinds) == 1 else None
        return reader and self._scope.helper(reader)

    def _new(self, shape: str, *arguments: Doc, **keywords: Doc | None) -> Doc:
        return call(self._scope.helper(shape), *arguments, **keywords)

    def _union(self, node: ir.Union) -> Doc:
        if rest := ir.without_null(node):
            return self._new("Nullable", self.of(rest))
        return self._new("AnyOf", *map(self.of, node.members))

    def _tagged(self, node: ir.Union, tag: ir.Tag) -> Doc:
        members = [
            layout.bracketed("(", [self.of(member), *(literal(value.value) for value in values)], ")")
            for member, values in zip(node.members, tag.values, strict=True)
            if values
        ]
        return self._new("Tagged", literal(tag.keys[0] if len(tag.keys) == 1 else list(tag.keys)), *members)

    def _scalar(self, node: ir.Type) -> Doc:
        match node:
            case ir.String():
                format_ = node.format and self.format(node.format)
                trim = self._scope.helper("WHITE_SPACE") if is_intricate(node) else None
                return self._new("String", *self.patterns(node), format=format_, **_lengths(node), trim=trim)
            case ir.Integer() | ir.Number():
                name = "WholeNumber" if node.kind == "integer" and node.floats else node.kind.title()
                return self._new(name, **_bounds(node), **_given(multiple_of=node.multiple_of or None))
            case ir.Literal():
                return self._new("OneOf", *(literal(value.value) for value in node.values))
            case ir.Decimal():
                limits = _given(
                    multiple_of=node.multiple_of,
                    max_digits=node.max_digits,
                    decimal_places=node.decimal_places,
                    numbers=None if node.numbers else False,
                )
                return self._new("Decimal", **_bounds(node), **limits)
            case ir.Temporal():
                read = [self._scope.helper(READERS[node.unit])] if is_intricate(node) else []
                noun, when = string(node.unit + _zone(node)[1]), _given(when=node.when)
                return self._new("Temporal", noun, self.spelling(node), *read, **_bounds(node), **when)
            case ir.Url():
                limits = _given(
                    max_length=node.max_length,
                    host_required=node.host_required or None,
                    multi_host=node.multi_host or None,
                )
                return self._new("Url", *map(string, node.schemes), **limits)
            case ir.Bytes():
                return self._new("Bytes", string(node.encoding), **_lengths(node))
            case _:
                return self._new(_BARE[node.kind])


def _zone(node: ir.Temporal) -> tuple[str, str]:
    return _ZONES[node.zone if node.unit in ("time", "datetime") else "optional"]


def _given(**values: object) -> dict[str, Doc]:
    return {name: literal(value) for name, value in values.items() if value is not None}


def _lengths(node: ir.String | ir.Bytes | ir.Array | ir.Map) -> dict[str, Doc]:
    return _given(min_length=node.min_length or None, max_length=node.max_length)


def _bounds(node: ir.Integer | ir.Number | ir.Decimal | ir.Temporal) -> dict[str, Doc]:
    bounds = {}
    if node.min:
        bounds["ge" if node.min.inclusive else "gt"] = literal(node.min.value)
    if node.max:
        bounds["le" if node.max.inclusive else "lt"] = literal(node.max.value)
    return bounds
