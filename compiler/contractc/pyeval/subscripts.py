"""Reading and assigning `whole[key]`."""

import operator
from enum import EnumType

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.loops import character_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, constant_of, contents, lift
from contractc.pyeval.methods import is_builtin, special_method
from contractc.pyeval.mutation import update
from contractc.pyeval.primitives import mappings, sequences
from contractc.pyeval.primitives.folding import constant_fold
from contractc.pyeval.primitives.scalars import as_index, scalar
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import NO_CONTEXT, Constant, Items, Symbolic, Value, is_opaque
from contractc.rules import const


def subscript(m: Machine, whole: Value, key: Value) -> Value:
    return cases(m, whole, lambda case: contents(m, case, lambda held: _subscript(m, case, held, key)))


def _subscript(m: Machine, whole: Value, held: Value, key: Value) -> Value:
    if held is NO_CONTEXT:
        return m.attribute(held, "__getitem__")
    if own := special_method(m, held, "__getitem__"):
        return m.call(own, [key])
    if isinstance(held, Constant) and isinstance(held.value, EnumType):
        held = Constant(held.value.__members__)
    if isinstance(held, Constant) and _has_plain_subscripts(held.value) and (fixed := constant_of(m, key)):
        return Constant(constant_fold(m, operator.getitem, held.value, fixed.value))
    if is_opaque(held):
        return m.unknown(m.reason_of(held))
    cls, text = class_of(held) or object, scalar(held)
    if issubclass(cls, mappings.DICTS):
        if cls is mappings.Totals:
            return mappings.setdefault(m, whole, key, Constant(0))
        is_counter = cls.__name__ == "Counter"
        if hasattr(cls, "__missing__") and not is_counter:
            raise Unsupported
        return mappings.find(m, whole, held, key, (lambda: Constant(0)) if is_counter else None)
    if text and text[1].base in (str, bytes):
        return cases(m, key, lambda at: _character(m, text, at))
    if issubclass(cls, list | tuple | range):
        return cases(m, key, lambda at: sequences.item_at(m, whole, lift(held), at))
    raise Unsupported if hasattr(cls, "__getitem__") or cls is type else Crash


def _has_plain_subscripts(value: object) -> bool:
    return (isinstance(value, type) or is_builtin(type(value))) and not hasattr(value, "__missing__")


def _character(m: Machine, text: tuple[ir.Expr, types.Scalar], at: Value) -> Value:
    if not (position := as_index(m, at)):
        raise Unsupported if is_opaque(at) else Crash
    return character_of(m.apply("index", m.let(text[0]), position, error=IndexError), text[1].base)


def set_item(m: Machine, whole: Value, key: Value, item: Value) -> None:
    def one(case: Value, held: Value) -> None:
        cls = class_of(held) or dict
        if own := special_method(m, held, "__setitem__"):
            m.call(own, [key, item])
        elif held is NO_CONTEXT:
            m.attribute(held, "__setitem__")
        elif issubclass(cls, dict):
            mappings.set_item(m, case, key, item)
        elif cls is list and (changed := _with_item_at(m, held, key, item)):
            update(m, case, lambda _: changed)
        else:
            raise Unsupported if hasattr(cls, "__setitem__") and class_of(key) is not str else Crash

    cases(m, whole, lambda case: contents(m, case, lambda held: one(case, held)))


def _with_item_at(m: Machine, held: Value, key: Value, item: Value) -> Value | None:
    """The contents of a list with one item replaced; None if the key is no position."""
    match held, key:
        case Items(), Constant(int(at)) if held.values is not None:
            entries = list(held.entries)
            constant_fold(m, entries.__setitem__, at, (const(True), m.bind(item)))
            return Items(list, tuple(entries))
        case Symbolic(type=types.Sequence(item=old)), _ if class_of(key) is int:
            return m.unknown("", types.Sequence(list, types.join(old, type_of(m, item))))
    return None
