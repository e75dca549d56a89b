"""`PydanticUseDefault`, as a step that hands on its field's default."""

from contractc import ir, reference
from contractc.frontends.pydantic import defaults
from contractc.frontends.pydantic.schemas import fields_of, followed, function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import fields
from contractc.frontends.pydantic.validators.context import Context, names_default
from contractc.frontends.pydantic.validators.decoded import is_changed
from contractc.frontends.pydantic.validators.running import DEFAULT
from contractc.pyeval.machine import Machine
from contractc.pyeval.primitives.folding import result_of
from contractc.pyeval.signals import Crash
from contractc.pyeval.values import Value


def offer_default(m: Machine, node: Node, context: Context) -> None:
    record, name = context.record, context.member
    if not (record and name and name in fields_of(record) and names_default(function_of(node))):
        return
    schema = fields.field_node(record, name, context)["schema"]

    def default() -> Value:
        if schema is node:  # The field has none, and so Pydantic itself fails.
            raise Crash(RuntimeError)
        value = defaults.python_default(schema)
        if value is defaults.UNKNOWN:
            return m.unknown("the default is not a constant")
        is_last = schema["schema"] is node and not context.setting(schema, "validate_default")
        if not (is_last and _passes_unchanged(m, value, node["schema"], context)):
            return m.unknown("the default skips checks that a step cannot")
        return result_of(m, value)

    m.hooks[DEFAULT] = default


def _passes_unchanged(m: Machine, default: object, node: Node, context: Context) -> bool:
    """Pydantic does not validate the default, but the type validates what a step gives."""
    if node["type"] == "nullable":
        return default is None or _passes_unchanged(m, default, node["schema"], context)
    if (target := followed(node, context.shared))["type"] == "enum":
        return type(default) is target["cls"]
    gaps, spelled, decoder = list[ir.Gap](), defaults.plain_json(default), context.decoder(node)
    type_ = context.lower(node, gaps)
    if spelled is None or gaps or (default != [] and any(ir.references(type_))) or is_changed(decoder):
        return False
    return reference.accepts(type_, spelled.value, {}) and fields.decodes_to(m, spelled, decoder, default)
