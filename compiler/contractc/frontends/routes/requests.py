"""What a route takes: its four groups of parameters, and its body."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.frontends.pydantic.constraints import DoesNotApply, added
from contractc.frontends.routes.endpoints import Endpoint, Input
from contractc.frontends.routes.holders import Held
from contractc.frontends.routes.parts import Parts
from contractc.frontends.routes.texts import spelled_out, with_steps_on_text
from contractc.ir.graph import reachable
from contractc.ir.types import unchecked
from contractc.rules.sorts import ANY

Given = tuple[Input, Held]

_SUFFIXES = {"path_params": "Path", "query": "Query", "headers": "Headers", "cookies": "Cookies"}
_ANY_TEXT = ir.union(ir.String(), ir.Number(), ir.Boolean())
_CONVERTED: dict[str, ir.Type] = {
    "int": ir.Integer(ir.Bound(0)), "float": ir.Number(ir.Bound(0)), "uuid": ir.String(format="uuid"),
}  # fmt: skip
_NULL = ir.Json("null")


def request(endpoint: Endpoint, inputs: Sequence[Given], parts: Parts) -> dict[str, Any]:
    """The attributes of an `ir.Route` that say what it takes."""
    by_place = {place: [each for each in inputs if each[0].place == place] for place in _SUFFIXES}
    # A prefix may have a parameter that no function declares.
    declared = {one.field.key for _, one in by_place["path_params"]}
    others = [
        ir.Field(name, name, _CONVERTED.get(converter, _ANY_TEXT))
        for name, converter in endpoint.converters.items()
        if name not in declared
    ]
    found: dict[str, Any] = {}
    for place, given in by_place.items():
        fields = others if place == "path_params" else []
        # A key is optional, since a scheme may be one of several, and the client's `fetch` may add it.
        fields += (ir.Field(key, key, ir.String(), required=False) for at, key in endpoint.credentials if at == place)
        is_open = place in endpoint.undeclared
        has_any = given or fields or is_open
        found[place] = _text_object(_SUFFIXES[place], given, parts, fields, is_open=is_open) if has_any else None
    in_body = [each for each in inputs if each[0].place not in _SUFFIXES]
    return found | {
        "body": _body(endpoint, in_body, parts),
        "body_required": any(_is_needed(*each, parts) for each in in_body),
        "slashed": tuple(name for name, converter in endpoint.converters.items() if converter == "path"),
    }


def _is_needed(given: Input, one: Held, parts: Parts) -> bool:
    """An empty form is still a form."""
    record = ir.object_of(parts.opened(one.field.type)) if _is_spread(given, one, parts) else None
    return one.field.required and (record is None or any(field.required for field in record.fields))


def _body(endpoint: Endpoint, given: Sequence[Given], parts: Parts) -> ir.Content | None:
    if endpoint.documents_body:
        parts.lose("route", "Only `openapi_extra` describes its body, so that is not checked. Declare a parameter.")
        return ir.Content("any")
    if not given:
        return ir.Content("any") if "body" in endpoint.undeclared else None
    if any(each.place != "json" for each, _ in given):
        return _form(given, parts, is_multipart=endpoint.body_media_type.startswith("multipart/"))
    media_type = "" if endpoint.body_media_type == "application/json" else endpoint.body_media_type
    fields = _merged([one.field for _, one in given], parts)
    if endpoint.embeds_body:
        return ir.Content("json", _part("Body", ir.Object(fields), given, parts), media_type)
    parts.gaps += (gap for _, one in given for gap in one.gaps)
    type_ = fields[0].type
    if not media_type or media_type.endswith("json"):
        return ir.Content("json", type_, media_type)
    # Under any other type, the parameter is handed the bytes as they came.
    if isinstance(parts.resolve(_not_null(type_)), ir.Bytes | ir.Unknown):
        _report_sizes(fields[0], parts)
        return ir.Content("binary", media_type=media_type)
    return ir.Content("text", _not_null(type_), media_type)


def _form(given: Sequence[Given], parts: Parts, *, is_multipart: bool) -> ir.Content:
    (first, one), *others = given
    type_ = _not_null(one.field.type)
    choice = parts.resolve(type_)
    is_choice = isinstance(choice, ir.Union) and all(isinstance(parts.resolve(m), ir.Object) for m in choice.members)
    if others or first.is_embedded or not is_choice:
        type_ = _text_object("Body", given, parts)
    ids = reachable(ir.references(type_), lambda id_: ir.references(parts.definitions[id_].type))
    has_file = any(isinstance(node, ir.File) for id_ in ids for node in ir.walk(parts.definitions[id_].type))
    return ir.Content("multipart" if is_multipart or has_file else "form", type_)


def _is_spread(given: Input, one: Held, parts: Parts) -> bool:
    """Whether it is a model whose fields are the parameters."""
    is_model = isinstance(parts.resolve(_not_null(one.field.type)), ir.Object)
    return is_model and given.place not in ("json", "path_params") and not given.is_embedded


def _text_object(
    suffix: str, given: Sequence[Given], parts: Parts, others: Sequence[ir.Field] = (), *, is_open: bool = False
) -> ir.Ref:
    """One object for values that travel as text."""
    fields, rules, steps = list(others), list[ir.Rule](), list[ir.Step]()
    shape = ir.Object(())
    for each, one in given:
        if not _is_spread(each, one, parts):
            notes = replace(one.field.notes, hidden=each.is_hidden or one.field.notes.hidden)
            fields.append(_as_text(replace(one.field, notes=notes), each, parts))
            continue
        named = _not_null(one.field.type)
        model, own_rules, own_steps = _model(named, parts)
        own = [_as_text(field, each, parts, is_spread=True) for field in model.fields]
        is_all = len(given) == 1 and not (others or is_open)
        if is_all and isinstance(named, ir.Ref) and one.field.required and own == [*model.fields]:
            parts.gaps += one.gaps
            return named
        moved = {old.key for old, new in zip(model.fields, own, strict=True) if old.key != new.key}
        kept = [rule for rule in own_rules if moved.isdisjoint(ir.keys_read(rule.test) or moved)]
        if not one.field.required or (moved and own_steps):  # With none of its keys, an optional model is not built.
            own = [replace(field, required=field.required and one.field.required) for field in own]
            kept = []
        if len(kept) < len(own_rules) or (own_steps and (moved or not one.field.required)):
            message = "The model's own validators are not carried to these parameters. Validate each field by itself."
            parts.lose("validator", message, each.name, one.field.span)
        else:
            steps += own_steps
        if not one.field.required and any(field.required for field in model.fields):
            message = (
                "The model is optional, so its fields are not required, even beside one another. Make it required."
            )
            parts.lose("route", message, each.name, one.field.span)
        if model.extra == "forbid" and len(given) > 1:
            message = "The model forbids extra keys, so the server refuses the parameters beside it. Move them into it."
            parts.lose("route", message, each.name, one.field.span)
        elif each.place in ("query", "form"):
            shape = model
        fields += own
        rules += kept
    shape = replace(shape, extra="allow") if is_open and shape.extra == "ignore" else shape
    whole = ir.checked(replace(shape, fields=_merged(fields, parts)), tuple(rules), tuple(steps))
    return _part(suffix, whole, given, parts)


def _model(type_: ir.Type, parts: Parts) -> tuple[ir.Object, tuple[ir.Rule, ...], tuple[ir.Step, ...]]:
    """With the rules and steps of its class, and of any annotation around it."""
    type_ = parts.opened(type_)
    if isinstance(type_, ir.Object):
        return type_, (), ()
    inner, outer = unchecked(type_)
    model, rules, steps = _model(inner, parts)
    return model, rules + outer, ir.steps_of(type_) + steps


def _part(suffix: str, type_: ir.Type, given: Sequence[Given], parts: Parts) -> ir.Ref:
    gaps = (gap for _, one in given for gap in one.gaps)
    return parts.add(suffix, type_, "input", gaps, (each for _, one in given for each in one.fingerprints))


def _as_text(field: ir.Field, given: Input, parts: Parts, *, is_spread: bool = False) -> ir.Field:
    """Text cannot say null or an empty list, so those are accepted only where leaving the key out means the same."""
    type_ = _not_null(field.type)
    takes_null = type_ is not field.type and field.default == _NULL
    if text := spelled_out(field, type_, parts):
        type_, field = text, replace(field, default=_NULL if takes_null else None)
    if given.place == "file":
        _report_sizes(field, parts)
        type_ = ir.transform(type_, lambda node: ir.File() if isinstance(node, ir.Bytes | ir.Unknown) else node)
    type_ = ir.transform(type_, lambda node: _ANY_TEXT if isinstance(node, ir.Unknown) else node)
    has_items = field.default is not None and bool(field.default.value)
    is_list = isinstance(type_.inner if isinstance(type_, ir.Checked) else type_, ir.Array)
    is_form_text = given.place == "form" and type_ == ir.String()  # In a form, an empty text is none.
    if (is_list and (field.required or has_items)) or (is_form_text and field.required):
        with suppress(DoesNotApply):
            type_ = added(type_, {"min_length": 1})
    type_ = with_steps_on_text(field, type_, parts)
    field = replace(field, type=ir.union(type_, ir.Null()) if takes_null else type_)
    if given.place != "headers":
        return field
    is_own_name = is_spread and given.hyphenates and field.key == field.name
    return replace(field, key=(field.key.replace("_", "-") if is_own_name else field.key).lower(), lookup=())


def _report_sizes(field: ir.Field, parts: Parts) -> None:
    if any(isinstance(n, ir.Bytes) and (n.min_length or n.max_length is not None) for n in ir.walk(field.type)):
        message = "The size of an upload is checked only in the backend. Check it where the file is chosen."
        parts.lose("constraint", message, field.name, field.span)


def _merged(fields: Sequence[ir.Field], parts: Parts) -> tuple[ir.Field, ...]:
    """One for each key. Where a dependency takes a parameter too, a value must suit both."""
    by_key: dict[str, ir.Field] = {}
    for field in fields:
        if (first := by_key.setdefault(field.key, field)) is not field:
            required = first.required or field.required
            default = first.default if first.default == field.default and not required else None
            by_key[field.key] = replace(first, type=_both(first, field, parts), required=required, default=default)
    return tuple(by_key.values())


def _both(first: ir.Field, second: ir.Field, parts: Parts) -> ir.Type:
    one, other = (_not_null(field.type) for field in (first, second))
    if one is not first.type and other is not second.type:
        return ir.union(_both(replace(first, type=one), replace(second, type=other), parts), ir.Null())
    if one == other or other in (ir.String(), _ANY_TEXT, ir.Unknown()):
        return one
    if one in (ir.String(), _ANY_TEXT, ir.Unknown()):
        return other
    kinds = {type(parts.resolve(one)), type(parts.resolve(other))}
    if len(kinds) > 1 and kinds != {ir.Integer, ir.Number}:
        message = "A dependency reads it as another type, which is not checked. Give both the same type."
        parts.lose("key", message, first.name, second.span)
        return one
    if isinstance(one, ir.Integer | ir.Number | ir.String) and type(other) is type(one):
        # Most often each sets limits that the other does not.
        pairs = {f.name: (getattr(one, f.name), getattr(other, f.name), f.default) for f in dataclasses.fields(one)}
        if all(a == b or unset in (a, b) for a, b, unset in pairs.values()):
            limits: dict[str, Any] = {name: b if a == unset else a for name, (a, b, unset) in pairs.items()}
            return replace(one, **limits)
    return ir.checked(one, (ir.Rule(ir.Fits(ir.Var("value", ANY), other), "value_error", ("Invalid input",)),))


def _not_null(type_: ir.Type) -> ir.Type:
    return ir.without_null(type_) or type_
