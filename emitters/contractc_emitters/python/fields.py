"""The three forms of an object's field. Most types recur, so each is printed once and then filled in."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from contractc.api import ir, layout
from contractc_emitters.python.annotations import Annotations
from contractc_emitters.python.checks import Checks, Subject
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.shapes import Shapes, where
from contractc_emitters.python_printer.syntax import (
    INDENT,
    TRUE,
    Binding,
    Code,
    Doc,
    any_of,
    call,
    comparison,
    enclosed,
    fit,
    literal,
    place,
    relation,
    string,
)

# Stand-ins for a subject's mentions. Users' text is escaped, so it holds none of them.
_ARGUMENT, _OPERAND, _NAME = "\0", "\1", "\2"
_ANYWHERE = Subject(_ARGUMENT, _OPERAND, _NAME, level=1)
_LONGEST_DEFAULT = 80
# The most that stands around a field's test on its line, and around its shape.
_TEST_MARGIN = len("            and ()")
_SHAPE_MARGIN = len("            rt.Field(, , required=False),")


class Printed(NamedTuple):
    """Each form is a plain string wherever it is sure to fit on its line."""

    annotation: Doc
    test: Code
    shape: Doc
    may_raise: bool
    """Whether the test may raise KeyError when the field is absent."""
    is_constant: bool
    rows: dict[int, str]
    """The test as the lines that continue an `and` chain, by level of indentation."""

    def row(self, width: int, level: int) -> str:
        if level not in self.rows:
            self.rows[level] = continuation(self.test, width, level)
        return self.rows[level]


def continuation(test: Code, width: int, level: int) -> str:
    if not isinstance(test.doc, str):
        return fit(["and ", test.within(Binding.NOT)], width, level)
    return INDENT * level + (f"and {test.doc}" if test.binding >= Binding.NOT else f"and ({test.doc})")


class _Form(NamedTuple):
    doc: Doc
    text: str

    @classmethod
    def of(cls, doc: Doc) -> "_Form":
        return cls(doc, layout.flat(doc) or "")


class _Template(NamedTuple):
    annotation: _Form
    test: str
    """On one line, with stand-ins; empty when anything passes."""
    binding: Binding
    shape: _Form
    takes_null: bool
    typing_names: frozenset[str]
    """What a module that uses it must import."""
    module: str | None
    """The only module that may use it, if it names other types."""
    printed: dict[tuple[str, bool], Printed]
    """By key and requiredness."""


Templates: TypeAlias = dict[tuple[ir.Type, bool], _Template]
"""Shared by the modules of a package."""


class Fields:
    def __init__(
        self, scope: Scope, annotations: Annotations, checks: Checks, shapes: Shapes, templates: Templates
    ) -> None:
        self._scope = scope
        self._annotations = annotations
        self._checks = checks
        self._shapes = shapes
        self._templates = templates

    def of(self, field: ir.Field) -> Printed:
        scope = self._scope
        scope.field = field
        signature = field.type, field.required and not field.lookup
        template = self._templates.get(signature)
        if not template or template.module not in (None, scope.module):
            template = self._template(*signature)
            if scope.is_reusable:
                self._templates[signature] = template
        scope.typing_names |= template.typing_names
        if field.lookup:
            return self._printed(field, template)
        if not (printed := template.printed.get((field.key, field.required))):
            printed = template.printed[field.key, field.required] = self._printed(field, template)
        return printed

    def _printed(self, field: ir.Field, template: _Template) -> Printed:
        key, annotation, width = string(field.key), template.annotation, self._scope.width
        return Printed(
            annotation.text if len(f"        {key}: ,") + len(annotation.text) <= width else annotation.doc,
            self._test(field, key, template),
            self._shape(field, key, template.shape),
            field.required and bool(template.test),
            type(field.type) is ir.Literal,
            {},
        )

    def _template(self, node: ir.Type, is_required: bool) -> _Template:
        scope = self._scope
        earlier, scope.typing_names = scope.typing_names, set()
        scope.is_reusable = scope.is_portable = True
        if is_required:
            annotation = self._annotations.statement(node)
        else:
            annotation = enclosed(f"{scope.typing('NotRequired')}[", self._annotations.inside(node), "]")
        test, shape = self._checks.of(node, _ANYWHERE), self._shapes.of(node)
        needed, scope.typing_names = frozenset(scope.typing_names), earlier
        return _Template(
            _Form.of(annotation),
            "" if test is TRUE else _Form.of(test.doc).text,
            test.binding,
            _Form.of(shape),
            takes_null=isinstance(node, ir.Union) and isinstance(node.members[-1], ir.Null),
            typing_names=needed,
            module=None if scope.is_portable else scope.module,
            printed={},
        )

    def _shape(self, field: ir.Field, key: str, shape: _Form) -> Doc:
        function = self._scope.helper("Field")
        if field.lookup or _SHAPE_MARGIN + len(key) + len(shape.text) > self._scope.width:
            return call(function, where(field), shape.doc, required=None if field.required else "False")
        return f"{function}({key}, {shape.text}{'' if field.required else ', required=False'})"

    def _test(self, field: ir.Field, key: str, template: _Template) -> Code:
        if not template.test and not field.required:
            return TRUE
        if field.lookup:
            return self._looked_up(field, template)
        if not template.test:
            return comparison(f"{key} in value")
        if field.required:
            return self._applied(field, template, f"value[{key}]")
        if template.takes_null:
            return self._applied(field, template, f"value.get({key})")
        return self._unless(comparison(f"{key} not in value"), self._applied(field, template, f"value[{key}]"))

    def _looked_up(self, field: ir.Field, template: _Template) -> Code:
        helper = self._scope.helper
        places = layout.flat(layout.join(", ", map(place, field.lookup)))
        if not template.test:
            return comparison(f"{helper('find')}(value, {places}) is not {helper('ABSENT')}")
        if field.required:
            return self._applied(field, template, f"{helper('pick')}(value, {places})")
        if template.takes_null:
            return self._applied(field, template, f"{helper('find')}(value, {places}, default=None)")
        absent = relation(f"(v := {helper('find')}(value, {places}))", f"is {helper('ABSENT')}")
        return self._unless(absent, self._applied(field, template, "v"))

    def _unless(self, absent: Code, test: Code) -> Code:
        if isinstance(absent.doc, str) and isinstance(test.doc, str):
            text = f"{absent.doc} or {test.doc}" if test.binding >= Binding.NOT else f"{absent.doc} or ({test.doc})"
            if _TEST_MARGIN + len(text) <= self._scope.width:
                return Code(text, Binding.OR)
        return any_of([absent, test])

    def _applied(self, field: ir.Field, template: _Template, source: str) -> Code:
        """The field's test of an expression, which is evaluated once."""
        is_reused = _NAME in template.test and source != "v"
        argument, operand = (f"v := {source}", f"(v := {source})") if is_reused else (source, source)
        text = template.test.replace(_ARGUMENT, argument).replace(_OPERAND, operand).replace(_NAME, "v")
        # A test inside that of an optional field stands one level further in.
        if _TEST_MARGIN + len(text) + (0 if field.required else len(INDENT)) <= self._scope.width:
            return Code(text, template.binding)
        return self._checks.of(field.type, Subject(argument, operand, "v", level=1))


def notes_text(notes: ir.Notes, field: ir.Field | None = None) -> str:
    """What a docstring says: the author's words, then what the annotation cannot show."""
    paragraphs = [notes.title, notes.description.strip("\n")]
    default = field.default if field and field.default and field.default.text != "null" else None
    if notes.deprecated is None and not (notes.title or notes.examples or default or (field and field.lookup)):
        return paragraphs[1].rstrip()
    if notes.deprecated is not None:
        paragraphs.append(f"Deprecated: {notes.deprecated}" if notes.deprecated else "Deprecated.")
    if notes.examples:
        paragraphs.append("\n".join(f"Example: {_shown(example)}" for example in notes.examples))
    facts = []
    if field and field.lookup:
        others = [layout.flat(place(path)) or "" for path in field.lookup if path != (field.key,)]
        facts.append(f"{'Required here or' if field.required else 'May instead be'} under {' or '.join(others)}.")
    if default and len(default.text) <= _LONGEST_DEFAULT:
        facts.append(f"Defaults to {_shown(default)}.")
    return "\n\n".join(paragraph for paragraph in [*paragraphs, " ".join(facts)] if paragraph.strip())


@lru_cache(maxsize=256)
def _shown(value: ir.Json) -> str:
    return layout.flat(literal(value.value)) or ""
