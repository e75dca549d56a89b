"""What a strict type refuses once code has had the value.

From JSON, a strict date or tuple takes a string or an array. Code hands on Python's objects, and then it takes only a
real date or tuple, however deep in the value it stands.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from uuid import UUID

from pydantic import ValidationError

from contractc import ir
from contractc.frontends.pydantic import keys
from contractc.frontends.pydantic.schemas import RECORDS, body_of, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.kinds import LISTS, alternatives, kinds_of
from contractc.pyeval import types
from contractc.pyeval.loops import iterate
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of, contents, lift
from contractc.pyeval.primitives import mappings
from contractc.pyeval.primitives.scalars import scalar
from contractc.pyeval.values import ABSENT, Constant, Error, Value, fixed_items, is_mark, is_none
from contractc.rules import cast, disjoin, negate
from contractc.rules.logic import FALSE
from contractc.rules.sorts import ANY

_CLASSES: dict[str, type] = {
    "date": date, "time": time, "datetime": datetime, "timedelta": timedelta, "decimal": Decimal, "complex": complex,
    "bytes": bytes, "tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque,
}  # fmt: skip
_KINDS = {"boolean": "boolean", "integer": "number", "number": "number", "string": "string"}
_UNTRANSLATED = "a strict type behind it takes only Python's own objects"

_Part = tuple[Node, Context]


def has_strict_part(target: Node, context: Context, *, is_python: bool = False) -> bool:
    def work() -> bool:
        pending, seen = [(target, context)], dict[int, Node]()
        while pending:
            part, inner = pending.pop()
            for node in alternatives(part, inner):
                if _needs(node, inner, is_python=is_python) or _has_strict_keys(node, inner):
                    return True
                if id(node) not in seen:
                    seen[id(node)] = node
                    pending += _parts(node, inner)
        return False

    return context.memoize(("strict", is_python), target, work)


def _needs(node: Node, context: Context, *, is_python: bool) -> type | None:
    """The class of which a node takes only instances."""
    if not context.setting(node, "strict"):
        return None
    cls: type | None = node.get("cls", UUID) if is_python and node["type"] in ("uuid", "enum") else None
    return cls or _CLASSES.get(node["type"])


@dataclass(frozen=True, slots=True)
class Strictness:
    m: Machine
    is_python: bool
    """Whether the code itself validates the value. Then even a strict UUID or enum takes no text."""
    around: tuple[Node, ...] = ()

    def matters(self, target: Node, context: Context) -> bool:
        return has_strict_part(target, context, is_python=self.is_python)

    def check(self, value: Value, target: Node, context: Context) -> None:
        """Raise where Pydantic would, although the value's JSON fits."""
        if not is_mark(value) and self.matters(target, context):
            contents(self.m, value, partial(self._check, list(alternatives(target, context)), context))

    def _check(self, wanted: list[Node], context: Context, held: Value) -> None:
        m, cls = self.m, class_of(held)
        if cls in (None, object):
            return m.may_raise(m.reason_of(held) or _UNTRANSLATED)
        assert cls
        readers = [node for node in wanted if _kind_of(held, cls) in kinds_of(node, context)]
        needs = [_needs(node, context, is_python=self.is_python) for node in readers]
        takers = [node for node, need in zip(readers, needs, strict=True) if issubclass(cls, need or object)]
        found = scalar(held)
        if len(takers) < len(readers) and (found or not takers):
            fits = (ir.Fits(cast(found[0], ANY), context.lower(node)) for node in takers if found)
            name = next(need.__name__ for need in needs if need and not issubclass(cls, need))
            m.branch(negate(disjoin(FALSE, *fits)), partial(self._refuse, f"must be a Python {name}"))
        elif len(takers) < len(readers) or len(takers) > 1 or any(node is takers[0] for node in self.around if takers):
            if not found and any(self.matters(node, context) for node in readers):
                m.may_raise(_UNTRANSLATED)
        elif takers and not found:
            replace(self, around=(*self.around, takers[0]))._check_parts(held, takers[0], context)
        return None

    def _check_parts(self, held: Value, node: Node, context: Context) -> None:
        m, parts = self.m, list(_parts(node, context))
        if node["type"] in LISTS and len(parts) == 1:
            iterate(m, held, lambda item: self.check(item, *parts[0]))
        elif node["type"] in LISTS and (items := fixed_items(lift(held))) is not None:
            for item, part in zip(items, parts, strict=False):
                self.check(item, *part)
        elif _has_strict_keys(node, context):
            iterate(m, held, lambda key: self._check_key(key, node, context), "key")
        elif node["type"] == "dict" and parts:
            iterate(m, held, lambda key: self.check(mappings.find(m, held, held, key, None), *parts[0]), "key")
        else:
            places = _places(node, context)
            for paths, part in zip(places, parts, strict=True) if places else (([], part) for part in parts):
                if len(paths) == 1 and len(paths[0]) == 1:
                    self.check(mappings.find(m, held, held, Constant(paths[0][0]), lambda: ABSENT), *part)
                elif self.matters(*part):
                    m.may_raise(_UNTRANSLATED)

    def _check_key(self, key: Value, node: Node, context: Context) -> None:
        if class_of(key) is str:
            self._refuse("its keys must be Python's own objects, and not text")
        elif any(self.matters(*part) for part in _parts(node, context)):
            self.m.may_raise(_UNTRANSLATED)

    def _refuse(self, message: str) -> None:
        self.m.throw(Error(ValidationError, (f"{message}, as it is strict",)))


def _kind_of(held: Value, cls: type) -> str | None:
    """The kind of JSON as which a value could be mistaken for another."""
    if is_none(held):
        return None
    if found := scalar(held):
        return _KINDS.get(found[0].sort.kind) if found[1].base is not bytes and found[1].cls is not UUID else None
    return "map" if issubclass(cls, dict) else "list" if issubclass(cls, (list, tuple, *types.SETS)) else None


def _has_strict_keys(node: Node, context: Context) -> bool:
    key = node.get("keys_schema", {"type": "any"})
    is_text = key["type"] not in ("int", "float", "bool", *_CLASSES)
    return not is_text and bool(context.setting(key, "strict"))


def _record(node: Node, context: Context) -> Node | None:
    if node["type"] in ("model-fields", "dataclass-args"):
        return {"type": "model", "schema": node, "config": context.config}
    is_direct = node["type"] in RECORDS and body_of(node) is node.get("schema", node) and not node.get("custom_init")
    return node if is_direct and "fields" in body_of(node) else None


def _parts(node: Node, context: Context) -> Iterator[_Part]:
    """What reads a node's items, values or fields. Any that are behind more code are left to that code's step."""
    if record := _record(node, context):
        inner = replace(context, config=record.get("config", {}), record=None, member=None)
        yield from ((field["schema"], inner) for field in fields_of(record).values())
    elif part := node.get("items_schema") or node.get("values_schema"):
        yield from ((each, context) for each in (part if isinstance(part, list) else [part]))


def _places(node: Node, context: Context) -> list[tuple[ir.Path, ...]]:
    if not (record := _record(node, context)):
        return []
    found = (keys.input_place(name, field, record.get("config", {})) for name, field in fields_of(record).items())
    return [lookup or ((key,),) for key, lookup in found]
