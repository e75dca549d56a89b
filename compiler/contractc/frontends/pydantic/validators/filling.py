"""What validators make of a default: whether a client may send it in place of nothing, and whether it is refused."""

from collections.abc import Collection, Mapping
from typing import Any, NoReturn

from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.schemas import WRAPPERS, choices_of, class_node, followed, function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import checks
from contractc.frontends.pydantic.validators.arguments import arguments
from contractc.frontends.pydantic.validators.context import RECORD, Context
from contractc.frontends.pydantic.validators.kinds import THROUGH, kind_of, kinds_of
from contractc.frontends.pydantic.validators.running import ACCEPT, interpret, invoke
from contractc.pyeval.machine import Machine
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.primitives.folding import result_of
from contractc.pyeval.signals import PathEnded
from contractc.pyeval.values import Bound, Constant, Value
from contractc.rules.logic import TRUE


def is_left_alone(value: Any, node: Node, context: Context) -> bool:
    """Whether the validators after a type surely give a value back. Steps and rules are tried on it by `resolve`."""
    node = followed(node, context.shared)
    kind, spelled = node["type"], plain_json(value)
    if class_node(node) or not spelled or kind_of(spelled) not in kinds_of(node, context):
        return True
    parts: list[tuple[Any, Node]] = []
    if kind in (*WRAPPERS, *THROUGH) or (kind == "nullable" and value is not None):
        parts = [(value, node[THROUGH.get(kind, "schema")])]
    elif kind in ("union", "chain"):
        parts = [(value, each) for each in (choices_of(node) if kind == "union" else node["steps"])]
    elif isinstance(value, Mapping):
        sides = (("keys_schema", value.keys()), ("values_schema", value.values()))
        parts = [(item, node[side]) for side, items in sides if side in node for item in items]
    elif isinstance(value, Collection) and (items := node.get("items_schema")):
        items = items if isinstance(items, list) else [items]
        parts = [(item, items[min(at, len(items) - 1)]) for at, item in enumerate(value)]
    if not all(is_left_alone(*part, context) for part in parts):
        return False
    is_users = kind in ("function-after", "function-wrap") and not known.library_name(function_of(node))
    return not is_users or bool(known.constraint_of(function_of(node))) or _gives_back(value, node, context)


def _gives_back(value: Any, node: Node, context: Context) -> bool:
    if node["type"] == "function-wrap" and context.preparation(node).is_whole:
        return True
    found, outcomes = context.check(node), list[bool]()
    if not (found.changes_value or found.lost):
        return True

    def path(m: Machine) -> None:
        def finish(result: Value) -> None:
            outcomes.append(m.simplify(equal(m, result, Constant(value))) == TRUE)
            m.block.append(ACCEPT)
            raise PathEnded

        checks.call(m, node, context, result_of(m, value), RECORD, finish)

    program, _ = interpret(context, path, ACCEPT)
    return bool(outcomes) and all(outcomes) and not program.lost_refusal


def is_refused(value: Any, node: Node, context: Context) -> bool:
    """Whether a `before`, `wrap` or `plain` validator surely raises on a value, before any type has seen it."""
    passed: list[Value] = []

    def end(m: Machine, /, result: Value, *_: Value, **__: Value) -> NoReturn:
        passed.append(result)
        m.block.append(ACCEPT)
        raise PathEnded

    def path(m: Machine) -> None:
        handler = [Bound(end)] if node["type"] == "function-wrap" else []
        given = arguments(m, node, context, RECORD, result_of(m, value), *handler)
        invoke(m, function_of(node), given, lambda result: end(m, result))

    program, _ = interpret(context, path, ACCEPT)
    return not (passed or program.lost_refusal or program.lost_result)
