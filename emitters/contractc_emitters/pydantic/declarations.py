"""A definition as a model, an enum or an alias."""

from collections.abc import Iterator
from dataclasses import replace

from contractc.api import ir, layout
from contractc_emitters.pydantic import validators, values
from contractc_emitters.pydantic.hints import Hint, Hints, subscript
from contractc_emitters.pydantic.names import members
from contractc_emitters.pydantic.scope import Scope
from contractc_emitters.python_printer.syntax import INDENT, Doc, call, docstring, fit, literal, string


def declare(scope: Scope, group: list[ir.Definition]) -> Iterator[str]:
    """The top-level blocks for definitions that refer to each other."""
    for definition in group:
        scope.definition, scope.field = definition, None
        name = scope.plan.names.declared[definition.id]
        if record := ir.object_of(definition.type):
            block = _model(scope, name, record)
        elif enum := scope.plan.enum(definition.id):
            block = _enum(scope, name, enum)
        else:
            block = _alias(scope, name)
        scope.declared.add(definition.id)
        yield from scope.take_hoisted()
        yield block
    if len(group) > 1 and (
        models := [scope.refer(definition.id) for definition in group if ir.object_of(definition.type)]
    ):
        yield "\n".join(f"{model}.model_rebuild()" for model in models)


def _docstring(scope: Scope, level: int) -> list[str]:
    notes = scope.definition.notes
    warning = "" if notes.deprecated is None else f"Deprecated. {notes.deprecated}".rstrip()
    text = "\n\n".join(filter(None, [notes.description, warning]))
    return [docstring(text, scope.width, level)] if text else []


def _class(scope: Scope, name: str, base: str, sections: list[str]) -> str:
    body = "\n\n".join(filter(None, [*_docstring(scope, 1), *sections])) or f"{INDENT}pass"
    return f"class {name}({scope.helper(base)}):\n{body}"


def _enum(scope: Scope, name: str, enum: ir.Literal) -> str:
    pairs = zip(members(enum), enum.values, strict=True)
    rows = [fit([member, " = ", literal(value.value)], scope.width, 1) for member, value in pairs]
    return _class(scope, name, "StrEnum" if enum.values[0].text[0] == '"' else "IntEnum", ["\n".join(rows)])


def _alias(scope: Scope, name: str) -> str:
    hints, node = Hints(scope, quotes=True), scope.definition.type
    hint, declared = hints.of(node), f"{name}: {scope.helper('TypeAlias')} = "
    if any(map(scope.is_ahead, ir.references(node))):
        # Pydantic needs a named alias for recursion, and mypy a plain one.
        named = call(scope.helper("TypeAliasType"), string(name), layout.group(hints.doc(hint)))
        static = string(layout.flat(hint.static) or "")
        lines = [f"if {scope.helper('TYPE_CHECKING')}:", fit([declared, static], scope.width, 1), *_docstring(scope, 1)]
        return "\n".join([*lines, "else:", fit([name, " = ", named], scope.width, 1)])
    return "\n".join([fit([declared, hints.statement(hint)], scope.width), *_docstring(scope, 0)])


def _model(scope: Scope, name: str, record: ir.Object) -> str:
    definition, plan = scope.definition, scope.plan
    rows = [_field(scope, field, plan.attributes[definition.id][field.key]) for field in record.fields]
    scope.field = None
    if record.extra_type:
        hints = Hints(scope)
        extras = subscript("dict", "str", hints.doc(hints.of(record.extra_type)))
        rows.append(fit(["__pydantic_extra__: ", extras, f" = {scope.helper('Field')}(init=False)"], scope.width, 1))
    rules = [("value", rule) for rule in getattr(definition.type, "rules", ())]
    rules += [("args", rule) for rule in plan.requires.get(definition.id, ())]
    sections = [_config(scope, record), "\n".join(rows), *validators.methods(scope, rules)]
    return _class(scope, name, "SparseModel" if definition.id in plan.sparse else "Model", sections)


def _config(scope: Scope, record: ir.Object) -> str:
    notes = scope.definition.notes
    settings = {"extra": record.extra != "ignore" and record.extra, "title": notes.title}
    schema = {"examples": [example.value for example in notes.examples], "deprecated": notes.deprecated is not None}
    given = {**settings, "json_schema_extra": {key: value for key, value in schema.items() if value}}
    docs = {key: literal(value) for key, value in given.items() if value}
    return fit(["model_config = ", call(scope.helper("ConfigDict"), **docs)], scope.width, 1) if docs else ""


def _field(scope: Scope, field: ir.Field, name: str) -> str:
    scope.field = field
    hints = Hints(scope)
    hint, settings = hints.of(field.type), _default(scope, field) | _aliases(scope, field, name)
    if scope.plan.is_omittable(scope.definition.id, field):
        hint = Hint(subscript(scope.helper("Omittable"), hints.doc(hint)), hint.static)
    elif not hint.marks:
        settings |= hint.limits
        hint = replace(hint, limits={})
    settings |= _notes(field.notes)

    declared: Doc = [f"{name}: ", hints.statement(hint)]
    is_mutable = field.default is not None and field.default.text[0] in "[{"
    if not settings:
        return fit(declared, scope.width, 1)
    is_plain = settings.keys() == {"default"} and not is_mutable
    return _assignment(declared, settings["default"] if is_plain else call(scope.helper("Field"), **settings), scope)


def _assignment(target: Doc, value: Doc, scope: Scope) -> str:
    """Like ruff, this would rather put the value in parentheses than break the annotation."""
    head, text = f"{INDENT}{layout.flat(target)} = ", layout.flat(value) or ""
    opening = text[: text.find("(") + 1] or text
    if len(head) < scope.width < len(head + opening) and len(INDENT * 2 + text) <= scope.width:
        return f"{head}(\n{INDENT * 2}{text}\n{INDENT})"
    if isinstance(value, str) and value.endswith(")") and len(head + opening) <= scope.width < len(head + text):
        return f"{head}{opening}\n{INDENT * 2}{text[len(opening) : -1]}\n{INDENT})"
    return fit([target, " = ", value], scope.width, 1)


def _default(scope: Scope, field: ir.Field) -> dict[str, Doc]:
    if field.required:
        return {}
    value = field.default and field.default.value
    try:
        return {"default": values.default(scope, scope.site(field.type), value)}
    except values.NeedsParsing:
        return {"default": literal(value), "validate_default": "True"}


def _aliases(scope: Scope, field: ir.Field, name: str) -> dict[str, Doc]:
    if not field.lookup:
        return {"alias": string(field.key)} if name != field.key else {}
    places = [
        literal(path[0]) if len(path) == 1 else call(scope.helper("AliasPath"), *map(literal, path))
        for path in field.lookup
    ]
    lookup = call(scope.helper("AliasChoices"), *places) if len(places) > 1 else places[0]
    return {"validation_alias": lookup} | ({"serialization_alias": string(field.key)} if name != field.key else {})


def _notes(notes: ir.Notes) -> dict[str, Doc]:
    given = {
        "title": notes.title,
        "description": notes.description,
        "examples": [example.value for example in notes.examples],
        "deprecated": notes.deprecated is not None and (notes.deprecated or True),
    }
    return {key: literal(value) for key, value in given.items() if value}
