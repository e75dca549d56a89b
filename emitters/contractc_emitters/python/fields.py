"""The three forms of an object's field. Most types recur, so each is printed once and then filled in."""

from typing import NamedTuple

from contractc.api import ir, layout
from contractc_emitters.python.annotations import Annotations
from contractc_emitters.python.checks import Checks, Subject
from contractc_emitters.python.scope import Scope
from contractc_emitters.python.shapes import Shapes
from contractc_emitters.python.syntax import (
    TRUE,
    Binding,
    Code,
    Doc,
    any_of,
    comparison,
    enclosed,
    literal,
    place,
    string,
)

# Stand-ins for a subject's mentions. Users' text is escaped, so it holds none of them.
_ARGUMENT, _OPERAND, _NAME = "\0", "\1", "\2"
_ANYWHERE = Subject(_ARGUMENT, _OPERAND, _NAME, level=1)
# The most that stands before a field's test on its line: three indents and `and `.
_MARGIN = 16
_LONGEST_DEFAULT = 80


class Printed(NamedTuple):
    annotation: Doc
    test: Code
    shape: Doc
    may_raise: bool
    """Whether the test raises KeyError when the field is absent."""
    is_constant: bool


class _Template(NamedTuple):
    annotation: Doc
    test: str
    """On one line, with stand-ins; empty when anything passes."""
    binding: Binding
    shape: Doc
    takes_null: bool


class Fields:
    def __init__(self, scope: Scope, annotations: Annotations, checks: Checks, shapes: Shapes) -> None:
        self._scope = scope
        self._annotations = annotations
        self._checks = checks
        self._shapes = shapes
        self._templates: dict[tuple[ir.Type, bool], _Template] = {}

    def of(self, field: ir.Field) -> Printed:
        self._scope.field = field
        key = field.type, field.required and not field.lookup
        template = self._templates.get(key)
        if not template:
            self._scope.is_reusable = True
            template = self._template(*key)
            if self._scope.is_reusable:
                self._templates[key] = template
        return Printed(
            template.annotation,
            self._test(field, template),
            self._shapes.field(field, template.shape),
            may_raise=field.required and bool(template.test),
            is_constant=isinstance(field.type, ir.Literal),
        )

    def _template(self, node: ir.Type, is_required: bool) -> _Template:
        if is_required:
            annotation = self._annotations.statement(node)
        else:
            annotation = enclosed(f"{self._scope.typing('NotRequired')}[", self._annotations.inside(node), "]")
        test = self._checks.of(node, _ANYWHERE)
        text = "" if test is TRUE else layout.flat(test.doc) or ""
        return _Template(annotation, text, test.binding, self._shapes.of(node), ir.without_null(node) is not None)

    def _test(self, field: ir.Field, template: _Template) -> Code:
        if not template.test and not field.required:
            return TRUE
        helper, key = self._scope.helper, string(field.key)
        if not field.lookup:
            if not template.test:
                return comparison(f"{key} in value")
            if template.takes_null and not field.required:
                return self._applied(field, template, f"value.get({key})")
            test = self._applied(field, template, f"value[{key}]")
            return test if field.required else any_of([comparison(f"{key} not in value"), test])

        places = layout.flat(layout.join(", ", map(place, field.lookup)))
        if not template.test:
            return comparison(f"{helper('find')}(value, {places}) is not {helper('ABSENT')}")
        if field.required:
            return self._applied(field, template, f"{helper('pick')}(value, {places})")
        if template.takes_null:
            return self._applied(field, template, f"{helper('find')}(value, {places}, default=None)")
        absent = comparison(f"(v := {helper('find')}(value, {places})) is {helper('ABSENT')}")
        return any_of([absent, self._applied(field, template, "v")])

    def _applied(self, field: ir.Field, template: _Template, source: str) -> Code:
        """The field's test of an expression, which is evaluated once."""
        is_reused = _NAME in template.test and source != "v"
        argument, operand = (f"v := {source}", f"(v := {source})") if is_reused else (source, source)
        text = template.test.replace(_ARGUMENT, argument).replace(_OPERAND, operand).replace(_NAME, "v")
        if len(text) + _MARGIN + len("()") <= self._scope.width:
            return Code(text, template.binding)
        return self._checks.of(field.type, Subject(argument, operand, "v", level=1))


def notes_text(notes: ir.Notes, field: ir.Field | None = None) -> str:
    """What a docstring says: the author's words, then what the annotation cannot show."""
    paragraphs = [notes.title, notes.description.strip("\n")]
    if notes.deprecated is not None:
        paragraphs.append(f"Deprecated: {notes.deprecated}" if notes.deprecated else "Deprecated.")
    if notes.examples:
        paragraphs.append("\n".join(f"Example: {_shown(example)}" for example in notes.examples))
    facts = []
    if field and field.lookup:
        others = [layout.flat(place(path)) or "" for path in field.lookup if path != (field.key,)]
        facts.append(f"{'Required here or' if field.required else 'May instead be'} under {' or '.join(others)}.")
    if field and field.default and field.default.text != "null" and len(field.default.text) <= _LONGEST_DEFAULT:
        facts.append(f"Absent means {_shown(field.default)}.")
    return "\n\n".join(paragraph for paragraph in [*paragraphs, " ".join(facts)] if paragraph.strip())


def _shown(value: ir.Json) -> str:
    return layout.flat(literal(value.value)) or ""
