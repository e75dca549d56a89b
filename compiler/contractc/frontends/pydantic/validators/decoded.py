"""The types that decoders give for a value that is converted, changed or not known."""

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.values import Symbolic
from contractc.rules.logic import make
from contractc.rules.sorts import STRING

SOMETHING = ir.Sort("any")
NO_FORM = "its type has no form in a rule"


class Changed(types.Decoded):
    """A value that may differ from what was sent, beyond becoming its Python type."""

    __slots__ = ()


def is_changed(type_: types.Type) -> bool:
    match type_:
        case types.Sequence():
            return is_changed(type_.item)
        case types.Mapping():
            return is_changed(type_.value)
        case types.Row():
            return any(map(is_changed, type_.items))
        case types.Union() | types.Decoded():
            return isinstance(type_, Changed) or any(map(is_changed, type_.members))
    return False


def unknown(why: str, type_: types.Type, sort: ir.Sort = SOMETHING) -> Changed:
    return Changed(sort, lambda m, expr: m.unknown(why, type_))


def opaque(why: str, sort: ir.Sort = SOMETHING, cls: type = object) -> types.Decoded:
    return types.Decoded(sort, lambda m, expr: m.unknown(why, types.Opaque(cls)))


def by_operation(op: str, type_: types.Scalar) -> types.Decoded:
    """A string that one operation turns into Python's value."""
    return types.Decoded(STRING, lambda m, expr: Symbolic(make(op, expr), type_), (type_,))
