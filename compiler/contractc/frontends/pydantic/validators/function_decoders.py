"""Decoders for the nodes that run a function: they replay its steps and checks."""

import ipaddress
from dataclasses import replace

from pydantic import AnyUrl, SecretStr

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.schemas import function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import checks, fields
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.decoded import NO_FORM, Changed, by_operation, opaque, unknown
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED
from contractc.pyeval.primitives import standins
from contractc.pyeval.primitives.addresses import ADDRESSES
from contractc.pyeval.primitives.scalars import text
from contractc.pyeval.state import Change
from contractc.pyeval.values import Constant, Symbolic, Value, narrow
from contractc.rules import substitute
from contractc.rules.sorts import ANY, STRING

_ADDRESSES = {
    f"ipv{cls.__name__[3]}{'-network' * ('Network' in cls.__name__)}": type_ for cls, type_ in ADDRESSES.items()
}
_PARSERS = {"ip": ipaddress.ip_address, "ip-network": ipaddress.ip_network}
_EMAIL = by_operation("normalize_email", types.STR)
_MOST_REPLAYED = 2000
"""In fuel. A validator is run again for each one that reads its result, which a long and lost one does not repay."""


def with_steps(steps: tuple[ir.Step, ...], inner: types.Type) -> types.Type:
    def read(m: Machine, expr: ir.Expr) -> Value:
        for step in steps:
            expr = m.let(substitute(step.result, {"value": m.let(expr)}), f"_{step.code}")
        return narrow(expr, inner)

    return Changed(ANY, read, (inner,), types.models_of(inner)) if steps else inner


def after_step(node: Node, inner: types.Type, context: Context, prepared: bool) -> types.Type:
    """The type for what is sent, given that for what a step makes of it."""
    found = context.as_input.preparation(node)
    if found.doubtful is None or (found.doubtful and not isinstance(inner, types.Record)):
        return unknown(CHANGED, inner, types.sort_of(inner) if prepared else ANY)
    if fields.is_moved(node, context):
        return inner
    if found.reads_record:
        return unknown(CHANGED, inner, ANY)
    return with_steps((found.step,), inner) if found.step and not prepared else inner


def before(node: Node, context: Context, prepared: bool) -> types.Type:
    function = function_of(node)
    if known.is_transparent(function):
        inner = context.decoder(node["schema"], prepared=prepared)
        classes = [cell.cell_contents for cell in getattr(function, "__closure__", None) or ()]
        url = next((cls for cls in classes if isinstance(cls, type) and issubclass(cls, AnyUrl)), None)
        return types.Scalar(url, STRING) if url and node["schema"]["type"] == "url" else inner
    is_declared = "json_schema_input_schema" in node
    inner = context.decoder(node["schema"], prepared=prepared and not is_declared and "ref" not in node["schema"])
    if node["type"] == "function-wrap":
        found = context.as_input.preparation(node)
        if found.own_results != types.NEVER and not (found.is_whole and _are_like(found.own_results, inner)):
            return unknown(CHANGED, types.OPAQUE, ANY)
        inner = inner if found.is_whole else after_check(node, inner, context)
    return inner if context.view == "output" else after_step(node, inner, context, prepared and not is_declared)


def _are_like(results: types.Type, inner: types.Type) -> bool:
    """Whether some constants are what a type would make of their JSON."""
    members = types.members_of(inner)
    return all(
        isinstance(each, types.Fixed) and (each in members or types.scalar_of(each.value) in members)
        for each in types.members_of(results)
    )


def after(node: Node, context: Context, prepared: bool) -> types.Type:
    function = function_of(node)
    inner = context.decoder(node["schema"], prepared=prepared and "ref" not in node["schema"])
    name, format_ = known.library_name(function), known.format_of(function)
    if "limits" in node:
        return after_check(node, inner, context)
    if known.constraint_of(function) or name in ("forbid_inf_nan_check", "sequence_validator", "dict"):
        return inner
    if name == "attrgetter":  # As `use_enum_values` adds.
        if isinstance(inner, types.Scalar):
            return {"string": types.STR, "integer": types.INT}.get(inner.sort.kind, types.REAL)
        return types.Decoded(types.sort_of(inner), lambda m, expr: m.attribute(narrow(expr, inner), "value"), (inner,))
    if isinstance(function, type) and issubclass(function, SecretStr):
        secret = types.Scalar(function, STRING)
        stripped = types.Decoded(STRING, lambda m, expr: Symbolic(text(m, Symbolic(expr, inner)), secret), (inner,))
        return secret if inner == types.STR else stripped
    if format_:
        return _of_format(format_)
    if name == "path_validator":
        return types.Decoded(
            STRING, lambda m, expr: m.call(Constant(standins.PosixPath), [Symbolic(expr, types.STR)]), (types.STR,)
        )
    if name:
        return types.Decoded(types.sort_of(inner), lambda m, expr: m.unknown(NO_FORM, types.Opaque(object)), (inner,))
    return after_check(node, inner, context)


def _of_format(format_: str) -> types.Type:
    def parse(m: Machine, expr: ir.Expr) -> Value:
        return checks.assuming_success(m, lambda: m.call(Constant(_PARSERS[format_]), [Symbolic(expr, types.STR)]))

    if format_ in _PARSERS:
        return types.Decoded(STRING, parse, (types.STR,))
    return _EMAIL if format_ == "email" else _ADDRESSES.get(format_) or opaque(NO_FORM, STRING)


def plain(node: Node, context: Context) -> types.Type:
    if format_ := known.format_of(function_of(node)):
        return _of_format(format_)
    if known.library_name(function_of(node)) or context.view == "output":
        return opaque(NO_FORM, ANY)
    return after_check(node, types.JSON, context)


def chain(node: Node, context: Context, prepared: bool) -> types.Type:
    linked = checks.chain_as_after(node, context)
    return context.decoder(linked, prepared=prepared) if linked else unknown(CHANGED, types.OPAQUE, ANY)


def after_check(node: Node, inner: types.Type, context: Context) -> types.Type:
    """The type once a validator has run."""
    found = context.as_input.check(node)
    if not (found.changes_value or node is context.live):
        return inner
    if types.OPAQUE in types.members_of(found.result) and node is not context.live:
        return unknown(CHANGED, types.OPAQUE, types.sort_of(inner) if context.view == "input" else ANY)
    is_too_costly = found.lost and found.fuel > _MOST_REPLAYED
    if (context.view == "input" and not is_too_costly) or node is context.live:
        is_same_object = found.result == types.NEVER and not context.live
        models = types.models_of(inner) if is_same_object else frozenset()
        return Changed(
            types.sort_of(inner), lambda m, expr: checks.replay(m, node, context, narrow(expr, inner)), (inner,), models
        )
    # A dump holds the result, which reads as the validator's own input does if it is of the same class.
    own = [member for each in types.members_of(inner) for member in (each, *getattr(each, "members", ()))]
    keeps_class = all(member in own for member in types.members_of(found.result))
    if context.view == "output" and keeps_class and all(change.owner is None for change in found.changes):
        return inner
    if found.result != types.NEVER:
        return unknown(CHANGED, types.OPAQUE, types.sort_of(inner) if context.view == "input" else ANY)
    return _with_unknown_fields(inner, found.changes)


def _with_unknown_fields(inner: types.Type, changes: tuple[Change, ...]) -> types.Type:
    names = {change.path[1] for change in changes}
    public = {name for name in names if not str(name).startswith("_")}
    if not (isinstance(inner, types.Record) and public <= inner.fields.keys()):
        return unknown(CHANGED, inner, types.sort_of(inner))
    read = unknown(CHANGED, types.OPAQUE).read
    return replace(inner, fields={name: read if name in names else own for name, own in inner.fields.items()})
