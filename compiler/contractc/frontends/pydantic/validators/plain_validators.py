"""Validators that take the place of a type, and so say which JSON it takes by what they do not refuse."""

from contractc import ir
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import checks
from contractc.frontends.pydantic.validators.context import RECORD, Check, Context
from contractc.frontends.pydantic.validators.kinds import KINDS, json_type
from contractc.frontends.pydantic.validators.running import ACCEPT, interpret
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases
from contractc.pyeval.signals import PathEnded
from contractc.pyeval.values import Symbolic, Value

_TYPES: dict[str, ir.Type] = {
    "string": ir.String(), "number": ir.Number(), "boolean": ir.Boolean(), "list": ir.Array(ir.Unknown()),
    "map": ir.Map(ir.String(), ir.Unknown()), "null": ir.Null(),
}  # fmt: skip


def _results(node: Node, context: Context) -> dict[str, types.Type]:
    """What the validator may return for each kind of JSON value that it may take."""

    def for_kind(kind: str) -> types.Type:
        given, found = json_type([kind], None, context), []

        def path(m: Machine) -> None:
            def finish(result: Value) -> None:
                cases(m, result, lambda one: found.append(type_of(m, one)))
                raise PathEnded

            checks.call(m, node, context, Symbolic(ir.Var("value", types.sort_of(given)), given), RECORD, finish)

        program, _ = interpret(context, path, ACCEPT)
        return types.OPAQUE if program.has_failed else types.join(*found)

    return context.memoize("kinds", node, lambda: {kind: r for kind in _TYPES if (r := for_kind(kind)) != types.NEVER})


def result_type(node: Node, context: Context) -> types.Type:
    return types.join(*_results(node, context).values())


def may_give_none(node: Node, context: Context) -> bool:
    return types.NONE in types.members_of(result_type(node, context))


def translate(node: Node, context: Context, *, is_known: bool) -> tuple[ir.Type, Check]:
    kinds = _results(node, context).keys()
    taken = ir.Unknown() if kinds == KINDS else ir.union(*(_TYPES[kind] for kind in kinds))
    given = json_type(kinds, None, context)
    return taken, context.memoize(
        ("plain", is_known), node, lambda: checks.check(node, context, given, is_known=is_known)
    )
