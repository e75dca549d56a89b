"""Everything that one definition becomes: its type, its quick check, its validator and its shape."""

from typing import NamedTuple

from contractc.api import ir, layout
from contractc_emitters.python.annotations import Annotations
from contractc_emitters.python.checks import Checks
from contractc_emitters.python.fields import Fields, Printed, Templates, continuation, notes_text
from contractc_emitters.python.names import Named
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.shapes import Shapes
from contractc_emitters.python_printer.syntax import (
    INDENT,
    TRUE,
    Doc,
    all_of,
    call,
    comment,
    comparison,
    docstring,
    fit,
    function,
    is_attribute,
    stacked,
    string,
)

# So many fields go one to a line, which is also quicker to print.
_MANY = 4


class _Parts(NamedTuple):
    types: list[str]
    check: list[str]
    """The statements of the quick check."""
    shape: str
    """The statement that returns the shape."""


class Declarations:
    def __init__(self, scope: Scope, templates: Templates) -> None:
        self._scope = scope
        self._width = scope.width
        self._annotations = Annotations(scope)
        self._shapes = Shapes(scope)
        self._checks = Checks(scope, self._shapes)
        self._fields = Fields(scope, self._annotations, self._checks, self._shapes, templates)
        scope.check_of = Checks(scope, self._shapes, is_inside_rule=True).named

    def of(self, definition: ir.Definition) -> list[str]:
        """Top-level blocks of code."""
        scope = self._scope
        scope.enter(definition)
        names = scope.plan.names.of[definition.id]
        node = ir.object_of(definition.type)
        parts = self._object(definition, names, node) if node else self._alias(definition, names)
        scope.declared.add(definition.id)
        return [
            *parts.types,
            *scope.take_hoisted(),
            *self._check(names, parts.check, "object" if node else scope.typing("Any")),
            self._validator(names),
            self._function(names.shape, [], scope.helper("Shape"), [parts.shape]),
        ]

    def _alias(self, definition: ir.Definition, names: Named) -> _Parts:
        node = definition.type
        annotation = self._annotations.inside(node) if definition.semantic else self._annotations.alias(node)
        node = self._scope.plan.originals.get(definition.id, node)
        shape = self._shapes.of(node)
        if layout.flat(shape) in self._scope.plan.names.taken:
            shape = [shape, "()"]
        return _Parts(
            [self._type_alias(definition, names, annotation)], self._checks.body(node), self._return(shape, 1)
        )

    def _type_alias(self, definition: ir.Definition, names: Named, annotation: Doc) -> str:
        scope = self._scope
        if definition.semantic:
            mark = call(scope.helper("Semantic"), string(definition.source_name))
            annotation = layout.bracketed(f"{scope.typing('Annotated')}[", [annotation, mark], "]")
        line = fit([f"{names.declared.type}: {scope.typing('TypeAlias')} = ", annotation], self._width)
        return "\n".join([line, *self._docstring(definition, 0)])

    def _object(self, definition: ir.Definition, names: Named, node: ir.Object) -> _Parts:
        printed = [self._fields.of(field) for field in node.fields]
        self._scope.field = None
        # A later field with the same key cannot be declared again, and a field that has only paths has no key.
        keyed = {
            field.key: (field, one.annotation)
            for field, one in zip(node.fields, printed, strict=True)
            if (field.key,) in field.places
        }
        if definition.semantic:
            name = self._scope.hoist(
                None, f"_{names.declared.type}Fields", lambda name: self._typed_dict(definition, name, keyed)
            )
            types = [*self._scope.take_hoisted(), self._type_alias(definition, names, name)]
        else:
            types = [self._typed_dict(definition, names.declared.type, keyed)]

        check = self._checks.preparation(definition.type) + self._object_check(definition, node, printed)
        return _Parts(types, check, self._object_shape(definition, node, printed))

    def _object_check(self, definition: ir.Definition, node: ir.Object, printed: list[Printed]) -> list[str]:
        if self._checks.counts_depth:
            # Constants first: a wrong member of a union is then refused before it recurses.
            printed = sorted(printed, key=lambda one: not one.is_constant)
        printed = [one for one in printed if one.test is not TRUE]
        last = self._checks.extras(node)
        if isinstance(definition.type, ir.Checked):
            last += self._checks.rules(definition.type, "value")
        is_guarded = any(one.may_raise for one in printed)
        first, level = "type(value) is dict", 1 + is_guarded
        if len(printed) < _MANY:
            result = self._return(all_of([comparison(first), *(one.test for one in printed), *last]).statement, level)
        else:
            rows = [INDENT * (level + 1) + first, *[one.row(self._width, level + 1) for one in printed]]
            result = stacked(
                "return (", rows + [continuation(test, self._width, level + 1) for test in last], ")", level
            )
        if not is_guarded:
            return [result]
        return [f"{INDENT}try:", result, f"{INDENT}except KeyError:", f"{INDENT * 2}return False"]

    def _object_shape(self, definition: ir.Definition, node: ir.Object, printed: list[Printed]) -> str:
        name, extra = self._scope.helper("Object"), self._shapes.extra(node)
        arguments = [one.shape for one in printed] + ([["extra=", extra]] if extra else [])
        if isinstance(definition.type, ir.Checked):
            return self._return(self._shapes.checked(definition.type, call(name, *arguments)), 1)
        if len(arguments) < _MANY:
            return self._return(call(name, *arguments), 1)
        rows = [f"{INDENT * 2}{doc}," if isinstance(doc, str) else fit([doc, ","], self._width, 2) for doc in arguments]
        return stacked(f"return {name}(", rows, ")", 1)

    def _return(self, doc: Doc, level: int) -> str:
        return fit(["return ", doc], self._width, level)

    def _typed_dict(self, definition: ir.Definition, name: str, fields: dict[str, tuple[ir.Field, Doc]]) -> str:
        typed_dict, width = self._scope.typing("TypedDict"), self._width
        if all(map(is_attribute, fields)):
            lines = self._docstring(definition, 1)
            lines += [""] if lines and fields else []
            for key, (field, annotation) in fields.items():
                lines.append(
                    f"{INDENT}{key}: {annotation}"
                    if isinstance(annotation, str)
                    else fit([key, ": ", annotation], width, 1)
                )
                if text := notes_text(field.notes, field):
                    lines.append(docstring(text, width, 1))
            return "\n".join([f"class {name}({typed_dict}):", *(lines or [f"{INDENT}pass"])])

        lines = [f"{name} = {typed_dict}(", f'{INDENT}"{name}",', f"{INDENT}{{"]
        for key, (field, annotation) in fields.items():
            if text := notes_text(field.notes, field):
                lines.append(comment(text, width, 2))
            lines.append(fit([string(key), ": ", annotation, ","], width, 2))
        return "\n".join([*lines, f"{INDENT}}},", ")", *self._docstring(definition, 0)])

    def _docstring(self, definition: ir.Definition, level: int) -> list[str]:
        text = notes_text(definition.notes)
        return [docstring(text, self._width, level)] if text else []

    def _check(self, names: Named, body: list[str], value_type: str) -> list[str]:
        scope = self._scope
        guard = f"{scope.typing('TypeGuard')}[{names.declared.type}]"
        if not self._checks.counts_depth:
            return [self._function(names.declared.check, [f"value: {value_type}"], guard, body)]
        entry = fit(["return ", call(scope.helper("check_nested"), names.nested, "value")], self._width, 1)
        limit = [f"{INDENT}if depth > {scope.helper('MAX_DEPTH')}:", f"{INDENT * 2}raise RecursionError"]
        return [
            self._function(names.declared.check, ["value: object"], guard, [entry]),
            self._function(names.nested, [f"value: {value_type}", "depth: int"], "bool", limit + body),
        ]

    def _validator(self, names: Named) -> str:
        refusal = fit(["raise ", call(self._scope.helper("explain"), "value", names.shape)], self._width, 1)
        body = [f"{INDENT}if {names.declared.check}(value):", f"{INDENT * 2}return value", refusal]
        return self._function(names.declared.validate, ["value: object"], names.declared.type, body)

    def _function(self, name: str, parameters: list[str], result: str, body: list[str]) -> str:
        return function(name, parameters, result, body, self._width)
