"""Tests of a string's characters as patterns, which are short to read and which JSON Schema can hold."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from contractc import ir
from contractc.ir.expressions import rebuild
from contractc.rules.build import const, matches
from contractc.rules.logic import TRUE
from contractc.rules.rewrite import conjoin, disjoin, negate, substitute
from contractc.rules.sorts import STRING

# Digits that are not decimal, such as superscripts. Unicode has promised to add no more.
_OTHER_DIGITS = (
    r"\xB2\xB3\xB9\u1369-\u1371\u19DA\u2070\u2074-\u2079\u2080-\u2089\u2460-\u2468\u2474-\u247C\u2488-\u2490\u24EA"
    r"\u24F5-\u24FD\u24FF\u2776-\u277E\u2780-\u2788\u278A-\u2792\x{10A40}-\x{10A43}\x{10E60}-\x{10E68}"
    r"\x{11052}-\x{1105A}\x{1F100}-\x{1F10A}"
)
CLASSES = {
    "isalnum": r"\p{L}\p{N}",
    "isalpha": r"\p{L}",
    "isascii": r"\x00-\x7F",
    "isdecimal": r"\d",
    "isdigit": rf"\d{_OTHER_DIGITS}",
    "islower": r"\p{Lowercase}",
    "isprintable": r"\p{L}\p{M}\p{N}\p{P}\p{S} ",
    "isspace": r"\s\x1C-\x1F",
    "isupper": r"\p{Uppercase}",
}
"""What each method of `str` accepts in a string of one character, as the inside of a Rust class."""
LEAST_IN_A_CLASS = 4
"""Fewer characters read as well when each is sought by itself."""
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_MOST_COUNTED = 20


class _NoPattern(Exception):
    pass


def _class_of_characters(characters: Iterable[str]) -> str:
    """The inside of a class, with runs of letters and digits as ranges."""
    runs: list[list[str]] = []
    for character in sorted(set(characters)):
        if runs and character.isalnum() and runs[-1][-1].isalnum() and ord(runs[-1][-1]) + 1 == ord(character):
            runs[-1].append(character)
        else:
            runs.append([character])
    return "".join(f"{_one(run[0])}-{_one(run[-1])}" if len(run) > 2 else "".join(map(_one, run)) for run in runs)


def _one(character: str) -> str:
    if character in r"\[]^-&~":
        return "\\" + character
    return character if " " <= character <= "~" else f"\\x{{{ord(character):X}}}"


def method_pattern(method: str, ignored: str = "") -> ir.Pattern:
    """What a method accepts, once the `ignored` characters are taken out of the string."""
    wanted, skipped = CLASSES[method], _class_of_characters(ignored)
    if method in ("islower", "isupper"):
        banned = CLASSES["isupper" if method == "islower" else "islower"] + r"\p{Lt}"
        return ir.Pattern(f"^[^{wanted}{banned}]*{wanted}[^{banned}]*$")
    if ignored:
        return ir.Pattern(f"^[{skipped}]*[{wanted}][{wanted}{skipped}]*$")
    return ir.Pattern(f"^[{wanted}]{'*' if method in ('isascii', 'isprintable') else '+'}$")


_CLASS_OF = {method_pattern(method): inside for method, inside in CLASSES.items()}
_METHOD_OF = {method_pattern(method): method for method in ("isalnum", "isalpha", "isdecimal", "isdigit")}


def with_patterns(expr: ir.Expr) -> ir.Expr:
    expr = rebuild(expr, with_patterns)
    with suppress(_NoPattern):
        match expr:
            case ir.Each("any" | "all", over=ir.Call("characters", (text,))):
                sought = conjoin(expr.where or TRUE, expr.body if expr.op == "any" else negate(expr.body))
                negated, inside = _class(sought, ir.Var(expr.var, STRING))
                is_bare = not negated and re.fullmatch(r"\\p\{\w+\}", inside)
                found = matches(text, ir.Pattern(inside if is_bare else f"[{'^' * negated}{inside}]"))
                return found if expr.op == "any" else negate(found)
            case ir.Each("any" | "all" as op, var, ir.Const(options), body, where=None):
                sought = body if op == "any" else negate(body)
                tests = [substitute(sought, {var: const(option)}) for option in _characters(options.value)]
                if len(runs := _as_classes(tests)) == 1 and isinstance(runs[0], ir.Matches):
                    return runs[0] if op == "any" else negate(runs[0])
            case ir.Call("or", parts) if len(runs := _as_classes(parts)) < len(parts):
                return disjoin(*runs)
            case ir.Call("and", parts) if len(parts) >= LEAST_IN_A_CLASS:
                if len(runs := _as_classes(map(negate, parts))) < len(parts):
                    return conjoin(*map(negate, runs))
            case ir.Matches(text, pattern) if pattern in _METHOD_OF:
                return _ignoring(text, _METHOD_OF[pattern], "")
            case ir.Call(op, (counted, ir.Const(count))) if op in _COMPARISONS and type(count.value) is int:
                return _compare_count(op, *_occurrences(counted), count.value)
    return expr


def _characters(items: object) -> list[str]:
    if not isinstance(items, list) or not all(isinstance(item, str) and len(item) == 1 for item in items):
        raise _NoPattern
    return items


def _as_classes(tests: Iterable[ir.Expr]) -> list[ir.Expr]:
    """Tests of which any may hold, with a pattern for each long run that seeks characters in one string."""

    def searched(test: ir.Expr) -> ir.Expr | None:
        match test:
            case ir.Call("contains", (text, ir.Const(part))) if text.sort == STRING and len(part.value or "") == 1:
                return text
        return None

    done: list[ir.Expr] = []
    for text, group in groupby(tests, searched):
        run = list(group)
        if text and len(run) >= LEAST_IN_A_CLASS:
            sought = (part.value.value for test in run if isinstance(part := ir.operands(test)[1], ir.Const))
            run = [matches(text, ir.Pattern(f"[{_class_of_characters(sought)}]"))]
        done += run
    return done


def _ignoring(text: ir.Expr, method: str, ignored: str) -> ir.Expr:
    match text:
        case ir.Call("replace", (whole, ir.Const(old), ir.Const(ir.Json('""')))):
            if len(old.value) == 1 and old.value.isascii() and not old.value.isalnum():
                return _ignoring(whole, method, ignored + old.value)
    return matches(text, method_pattern(method, ignored))


def _occurrences(count: ir.Expr) -> tuple[ir.Expr, str, int]:
    """For a count of things in a string: the string, a pattern up to the end of the next, and any number added."""

    def step(negated: bool, inside: str) -> str:
        return f"[{'^' * (not negated)}{inside}]*[{'^' * negated}{inside}]"

    match count:
        case ir.Call("len", (ir.Each("map", var, ir.Call("characters", (text,)), where=where),)) if where:
            return text, step(*_class(where, ir.Var(var, STRING))), 0
        case ir.Call("len", (ir.Call("split", (text, ir.Const(separator))),)) if len(separator.value) == 1:
            return text, step(False, _class_of_characters(separator.value)), 1
        case ir.Call("len", (ir.Call("words", (text,)),)):
            space = CLASSES["isspace"]
            return text, f"[{space}]*[^{space}]+(?:[{space}]|$)", 0
        case ir.Call("sub", (whole, ir.Const(ir.Json("1")))):
            text, pattern, extra = _occurrences(whole)
            return text, pattern, extra - 1
    raise _NoPattern


def _compare_count(op: str, text: ir.Expr, step: str, extra: int, count: int) -> ir.Expr:
    def at_least(least: int) -> ir.Expr:
        steps = step if least == 1 else f"(?:{step}){{{least}}}"
        return matches(text, ir.Pattern(f"^{steps}")) if least > 0 else TRUE

    if count > _MOST_COUNTED:
        raise _NoPattern
    reaches, exceeds = at_least(count - extra), at_least(count - extra + 1)
    differs = disjoin(negate(reaches), exceeds)
    tests = {"ge": reaches, "gt": exceeds, "ne": differs}
    return tests.get(op) or negate(tests[{"lt": "ge", "le": "gt", "eq": "ne"}[op]])


def _class(test: ir.Expr, var: ir.Var) -> tuple[bool, str]:
    """Whether the class is negated, and its inside."""
    match test:
        case ir.Const(ir.Json("true")):
            return False, r"\s\S"
        case ir.Matches(text, pattern) if text == var and pattern in _CLASS_OF:
            return False, _CLASS_OF[pattern]
        case ir.Call(op, (ir.Call("code_point", (other,)), ir.Const(point))) if other == var and op in _COMPARISONS:
            if type(point.value) is int and 0 <= point.value < 0xD800:
                return _class(ir.Call(op, (var, const(chr(point.value))), test.sort), var)
        case ir.Call("contains" | "eq" | "ne", (ir.Const() as fixed, other) | (other, ir.Const() as fixed)):
            options = fixed.value.value if test.op == "contains" else [fixed.value.value]
            options = options if isinstance(options, list | str) else ()
            characters = [option for option in options if isinstance(option, str) and len(option) == 1]
            if other == var and characters and (test.op != "contains" or test.args[1] == var):
                return test.op == "ne", _class_of_characters(characters)
        case ir.Call("lt" | "le" | "gt" | "ge", (ir.Const() as fixed, other) | (other, ir.Const() as fixed)):
            if other == var and len(bound := fixed.value.value) == 1:
                is_below = (test.op in ("lt", "le")) == (test.args[0] == var)
                is_strict = test.op in ("lt", "gt")
                last = ord(bound) - (is_below == is_strict)  # Of the characters on the lower side.
                if last >= 0 and not 0xD800 <= last <= 0xDFFF:
                    return not is_below, rf"\x00-{_one(chr(last))}"
        case ir.Call("not", (inner,)):
            negated, inside = _class(inner, var)
            return not negated, inside
        case ir.Call("or"):
            parts = (_class(arg, var) for arg in test.args)
            return False, "".join(f"[^{inside}]" if negated else inside for negated, inside in parts)
        case ir.Call("and"):
            return True, _class(negate(test), var)[1]
    raise _NoPattern
