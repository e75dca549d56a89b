"""Constant folding with Python's own functions, and the result types of those that have no primitive."""

from collections import ChainMap, Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Mapping, MutableMapping, MutableSequence, MutableSet, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

from contractc.pyeval import types
from contractc.pyeval.constants import in_order
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import constant_of, held_by, lift, new
from contractc.pyeval.methods import is_builtin
from contractc.pyeval.mutation import held_in
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import Constant, Entries, Error, Ref, Symbolic, Value, tuple_of

_PURE_MODULES = frozenset({
    "base64", "collections", "decimal", "_decimal", "fractions", "ipaddress", "keyword", "math", "operator",
    "_operator", "re", "string", "textwrap", "typing", "typing_extensions", "unicodedata", "urllib", "calendar",
})  # fmt: skip
_PURE_NAMES = frozenset({
    "abs", "all", "any", "ascii", "bin", "bool", "bytes", "callable", "chr", "dict", "divmod", "float", "format",
    "frozenset", "hex", "int", "isinstance", "issubclass", "len", "list", "max", "min", "oct", "ord", "pow", "range",
    "round", "set", "slice", "sorted", "str", "sum", "tuple", "type", "object", "date", "datetime", "time", "timedelta",
    "timezone", "UUID", "ZoneInfo", "PurePosixPath", "PureWindowsPath", "loads", "dumps",
})  # fmt: skip
_IMPURE_METHODS = frozenset({
    "add", "append", "clear", "difference_update", "discard", "extend", "insert", "intersection_update", "pop",
    "popitem", "remove", "reverse", "setdefault", "sort", "symmetric_difference_update", "update", "now", "utcnow",
    "today", "astimezone", "timestamp", "fromtimestamp", "getcontext", "setcontext", "localcontext", "keys", "values",
    "items",
})  # fmt: skip
_SAMPLES: Mapping[type | None, object] = {
    str: "a", bytes: b"a", int: 1, bool: True, float: 1.5, Real: 1.5, Decimal: Decimal(1), timedelta: timedelta(1),
    date: date(2000, 1, 1), time: time(), datetime: datetime(2000, 1, 1, tzinfo=UTC),
}  # fmt: skip
_NEVER_RAISING = frozenset({
    "as_integer_ratio", "astimezone", "bit_length", "center", "ctime", "expandtabs", "hex", "isocalendar", "isoformat",
    "isoweekday", "istitle", "isidentifier", "isnumeric", "ljust", "normalize", "rjust", "strftime", "swapcase",
    "timestamp", "toordinal", "translate", "zfill", "to_eng_string", "b64encode", "urlsafe_b64encode", "quote",
    "quote_plus", "unquote", "escape", "unescape", "dedent", "shorten", "capwords",
})  # fmt: skip
_CRASHES: Mapping[str, type[Exception]] = {"quantize": InvalidOperation}
"""Functions that raise nothing else. Such an error refuses no value, unless it is caught."""


def is_pure(function: Any) -> bool:
    """Whether a function of the standard library gives the same result wherever and whenever it runs."""
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    if not is_builtin(function) or name in _IMPURE_METHODS or function is defaultdict:
        return False
    if isinstance(owner, type):
        return is_pure(owner)
    module = str(getattr(function, "__module__", "")).partition(".")[0]
    return module in _PURE_MODULES or (name in _PURE_NAMES and module not in ("time", "pickle", "marshal"))


def is_pure_method(value: object, name: str) -> bool:
    home = type(value)
    is_data = isinstance(value, list | tuple | dict | set | frozenset | range) or types.scalar_of(value)
    return name not in _IMPURE_METHODS and bool(is_data or is_pure(home) or home.__name__ == "mappingproxy")


def on_constants(
    m: Machine, function: Callable[..., object], args: Sequence[Value], keywords: Mapping[str, Value]
) -> Value | None:
    """None unless all the arguments are constants that bring no code of the user's."""
    given = [constant_of(m, each) for each in (*args, *keywords.values())]
    values = [each.value for each in given if each]
    if len(values) < len(given) or any(callable(v) and not isinstance(v, type) and not is_builtin(v) for v in values):
        return None
    if getattr(function, "__name__", "") in ("list", "tuple", "join", "fromkeys", "str", "format"):
        values = [in_order(value) if isinstance(value, types.SETS) else value for value in values]
    named = dict(zip(keywords, values[len(args) :], strict=True))
    result = constant_fold(m, function, *values[: len(args)], **named)
    if args and isinstance(args[0], Ref):
        copy, original = given[0], constant_of(m, args[0])
        if copy and original and copy.value != original.value:
            raise Unsupported("it alters its argument")
    return folded_value(m, result, *args, *keywords.values())


def folded_value(m: Machine, result: object, *operands: Value) -> Value | None:
    """None for a result that may hold the very objects that its operands do, and not just equal ones."""
    if isinstance(result, ChainMap):
        return None
    is_container = isinstance(result, list | tuple | dict | Iterator)
    return None if is_container and any(any(held_in(held_by(m, one))) for one in operands) else result_of(m, result)


def result_of(m: Machine, result: object) -> Value:
    """A new object, which the code may go on to change."""
    if isinstance(result, Iterator):
        result = tuple(result)
    if type(result) is set:
        return new(m, lift(Constant(result)))
    if type(result) is list:
        return new(m, tuple_of(*(result_of(m, item) for item in result), cls=list))
    if isinstance(result, dict) and type(result) in (dict, OrderedDict, Counter):
        return new(m, Entries({key: result_of(m, item) for key, item in result.items()}, cls=type(result)))
    if isinstance(result, MutableMapping | MutableSequence | MutableSet):
        return m.unknown("a rule cannot keep such an object", types.Opaque(type(result)))
    return Constant(result)


def probe_result(
    m: Machine, function: Callable[..., object], name: str, args: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    """For a function of the standard library on scalars: a value that is not known, of the type that a sample gives."""

    def sample(value: Value) -> object:
        if isinstance(value, Symbolic) and isinstance(value.type, types.Scalar) and value.type.base in _SAMPLES:
            return _SAMPLES[value.type.base]
        if found := constant_of(m, value):
            return found.value
        raise Unsupported

    samples, named = list(map(sample, args)), {key: sample(value) for key, value in keywords.items()}
    try:
        cls: type = type(function(*samples, **named))
    except Exception:
        raise Unsupported from None
    if m.catches(_CRASHES[name]) if name in _CRASHES else name not in _NEVER_RAISING:
        m.may_raise()
    return m.unknown("", types.scalar(cls) or types.Opaque(None if cls is type(None) else cls))


def constant_fold(m: Machine, function: Callable[..., object], *args: object, **keywords: object) -> object:
    """The result of Python's own code for constants."""
    try:
        return function(*args, **keywords)
    except ValueError as error:
        return m.throw(Error(type(error), (str(error),)))
    except Exception as error:
        raise Crash(type(error)) from None
