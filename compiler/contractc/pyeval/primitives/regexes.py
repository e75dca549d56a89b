"""The module `re`."""

import importlib
import re
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeAlias

from contractc import ir, patterns
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of, each_constant, new
from contractc.pyeval.methods import MEMBERS, function, method
from contractc.pyeval.primitives.containers import gather
from contractc.pyeval.primitives.scalars import text
from contractc.pyeval.primitives.texts import STRINGS
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import NONE, Constant, Entries, Symbolic, Value, is_none, tuple_of
from contractc.rules import const, matches
from contractc.rules.logic import NULL, is_null, make

Anchor: TypeAlias = Literal["none", "start", "both"]

_FLAGS = {"a": re.ASCII, "i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_ANCHORS: dict[str, Anchor] = {"search": "none", "match": "start", "fullmatch": "both"}
_GROUPS = ir.Sort("list", ir.Sort("string", nullable=True))
_GROUP = types.join(types.STR, types.NONE)
_NO_FLAGS = Constant(0)


class _Match:
    """Each pattern has a subclass, whose instances are held as the lists of their groups."""

    pattern: re.Pattern[str]


@cache
def _match_type(compiled: re.Pattern[str]) -> types.Scalar:
    return types.Scalar(type("Match", (_Match,), {"pattern": compiled}), _GROUPS)


def pattern_of(compiled: re.Pattern[str], anchor: Anchor = "none") -> ir.Pattern:
    if not isinstance(compiled.pattern, str):
        raise Unsupported
    given = compiled.flags & ~re.compile(compiled.pattern).flags if not compiled.flags & re.VERBOSE else compiled.flags
    flags = "".join(name for name, bit in _FLAGS.items() if given & bit)
    return ir.Pattern(compiled.pattern, "python", flags, anchor)


def _capturing(m: Machine, op: str, subject: ir.Expr, pattern: ir.Pattern, *more: ir.Expr) -> ir.Expr:
    """An operation that uses what a pattern matched."""
    result = make(op, subject, ir.Regex(pattern), *more)
    if why := patterns.check_groups(pattern):
        unknown = m.unknown(f"JavaScript would match its pattern differently ({why})").expr
        assert isinstance(unknown, ir.Var)
        return ir.Var(unknown.name, result.sort)
    return result


def _with_pattern(m: Machine, pattern: Value, flags: Value, use: Callable[[re.Pattern[str]], Value]) -> Value:
    def with_source(source: str | re.Pattern[str]) -> Value:
        if not isinstance(flags, Constant):
            raise Unsupported
        try:
            return use(re.compile(source, flags.value))
        except re.error:
            raise Unsupported("its pattern is not valid") from None

    return each_constant(m, pattern, with_source)


@method(re.Pattern, "search match fullmatch")
def _search(m: Machine, name: str, pattern: Value, string: Value, flags: Value = _NO_FLAGS) -> Value:
    def one(compiled: re.Pattern[str]) -> Value:
        subject, sought = m.let(text(m, string)), pattern_of(compiled, _ANCHORS[name])
        groups = m.let(_capturing(m, "groups", subject, sought), "_match")
        return m.branch(matches(subject, sought), lambda: Symbolic(groups, _match_type(compiled)))

    return _with_pattern(m, pattern, flags, one)


@method(re.Pattern, "finditer findall")
def _find_all(m: Machine, name: str, pattern: Value, string: Value, flags: Value = _NO_FLAGS) -> Value:
    def one(compiled: re.Pattern[str]) -> Value:
        def captures(match: Value) -> Value:
            groups = [_group(m, match, at, Constant("")) for at in range(1, compiled.groups + 1) or [0]]
            return groups[0] if len(groups) == 1 else tuple_of(*groups)

        groups = _capturing(m, "all_groups", text(m, string), pattern_of(compiled))
        found = Symbolic(groups, types.Sequence(tuple, _match_type(compiled)))
        return found if name == "finditer" else gather(m, found, list, captures)

    return _with_pattern(m, pattern, flags, one)


@method(re.Pattern, "sub")
def _sub(m: Machine, pattern: Value, repl: Value, string: Value, *, flags: Value = _NO_FLAGS) -> Value:
    def one(compiled: re.Pattern[str]) -> Value:
        if not (isinstance(repl, Constant) and isinstance(repl.value, str)):
            raise Unsupported("its replacement is not a constant")
        parts: list[str | int] = []
        for at, piece in enumerate(re.split(r"\\g<(\w+)>|\\([1-9][0-9]?)", repl.value)):
            if piece and at % 3 == 0:
                parts.append(re.sub("^", piece, ""))
            elif piece:
                parts.append(int(piece) if piece.isdigit() else compiled.groupindex[piece])
        if r"\\" in repl.value and len(parts) > 1:
            raise Unsupported
        result = _capturing(m, "replace_matches", text(m, string), pattern_of(compiled), const(parts))
        return Symbolic(result, types.STR)

    return _with_pattern(m, pattern, flags, one)


@method(re.Pattern, "split")
def _split(m: Machine, pattern: Value, string: Value, *, flags: Value = _NO_FLAGS) -> Value:
    def one(compiled: re.Pattern[str]) -> Value:
        if compiled.groups:
            raise Unsupported("its pattern has groups")
        return new(m, Symbolic(_capturing(m, "split_matches", text(m, string), pattern_of(compiled)), STRINGS))

    return _with_pattern(m, pattern, flags, one)


for _name in (*_ANCHORS, "finditer", "findall", "sub", "split"):
    function(getattr(re, _name))(MEMBERS[re.Pattern, _name].primitive)


def _regex_of(match: Value) -> re.Pattern[str]:
    cls = class_of(match)
    assert cls and issubclass(cls, _Match)
    return cls.pattern


def _group(m: Machine, match: Value, name: int | str, default: Value = NONE) -> Value:
    assert isinstance(match, Symbolic)
    compiled = _regex_of(match)
    at = compiled.groupindex.get(name) if isinstance(name, str) else name
    if at is None or not 0 <= at <= compiled.groups:
        raise Unsupported("its pattern has no such group")
    group = make("index", m.let(match.expr, "_match"), const(at))
    if at in (sure := _sure_groups(compiled)) and sure[at]:
        m.assume(make("ne", make("parse_integer", group, const(10)), NULL))
    if at == 0 or at in sure:
        return Symbolic(group, types.STR)
    if is_none(default):
        return Symbolic(group, _GROUP)
    return m.branch(is_null(group), lambda: default, lambda: Symbolic(group, types.STR))


def _sure_groups(compiled: re.Pattern[str]) -> dict[int, bool]:
    """The groups that stand outside any alternative or repeat, each with whether it is a run of digits."""
    parser = importlib.import_module("re._parser")
    digits = [parser.parse(source)[0] for source in (r"\d", "[0-9]")]

    def is_number(parts: Any) -> bool:
        if len(parts) != 1 or parts[0][0] is not parser.MAX_REPEAT:
            return False
        least, _, body = parts[0][1]
        return least > 0 and len(body) == 1 and body[0] in digits

    tree = parser.parse(compiled.pattern, compiled.flags)
    return {detail[0]: is_number(detail[3]) for op, detail in tree if op is parser.SUBPATTERN}


@method(_Match, "group __getitem__")
def _groups_by_name(m: Machine, name: str, match: Value, *names: Value) -> Value:
    found = [each_constant(m, one, lambda held: _group(m, match, held)) for one in names or [Constant(0)]]
    return found[0] if len(found) == 1 else tuple_of(*found)


@method(_Match, "groups")
def _groups(m: Machine, match: Value, default: Value = NONE) -> Value:
    match = m.bind(match, "_match")
    return tuple_of(*(_group(m, match, at, default) for at in range(1, _regex_of(match).groups + 1)))


@method(_Match, "groupdict")
def _groupdict(m: Machine, match: Value, default: Value = NONE) -> Value:
    match = m.bind(match, "_match")
    return new(m, Entries({name: _group(m, match, name, default) for name in _regex_of(match).groupindex}))


@method(_Match, "start end span expand")
def _position_or_template(m: Machine, name: str, match: Value, *args: Value) -> Value:
    return m.unknown()
