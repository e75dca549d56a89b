"""Rules, and the operations that Python spells otherwise. One that has no answer raises."""

import decimal
import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .issues import Issues, Memo, Part, Path, Shape, ValidationIssue, built
from .values import Place, Reading, as_path, identity


class Rule(NamedTuple):
    """`reads` lists the fields that `test` reads, and is None if it uses the whole value.

    A rule that `continues` does not hold back later ones when it fails.
    """

    test: Reading
    code: str
    message: str | Sequence[str | Reading]
    at: Path = ()
    reads: Sequence[Place] | None = None
    continues: bool = False

    def holds(self, value: object) -> bool:
        try:
            return self.test(value) is True
        except Exception:
            return False

    def is_blocked_by(self, issue: ValidationIssue) -> bool:
        if self.reads is None or not issue.path:
            return True
        return any(issue.path[: len(path)] == path for path in map(as_path, self.reads))

    def issue(self, value: object) -> ValidationIssue:
        parts = [self.message] if isinstance(self.message, str) else self.message
        text = "".join(part if isinstance(part, str) else quoted(part, value) for part in parts)
        return ValidationIssue(self.at, self.code, text)


def quoted(reading: Reading, value: object) -> str:
    try:
        result = reading(value)
        if result is None or type(result) is bool:
            return "null" if result is None else str(result).lower()
        whole = type(result) is float and result.is_integer() and abs(result) < 1e21
        return str(int(result) if whole else result)
    except Exception:
        return "?"


def all_hold(rules: Iterable[Rule], value: object) -> bool:
    return all(rule.holds(value) for rule in rules)


class Checked(Shape):
    def __init__(self, part: Part, rules: Iterable[Rule]) -> None:
        self.part = part
        self.rules = rules

    def issues(self, value: Any, memo: Memo) -> Issues:
        issues = built(self.part).issues(value, memo)
        blocking = issues.copy()
        for rule in self.rules:
            if not any(map(rule.is_blocked_by, blocking)) and not rule.holds(value):
                issues.append(rule.issue(value))
                if not rule.continues:
                    blocking.append(issues[-1])
        return issues


def not_null(value: Any) -> Any:
    if value is None:
        raise TypeError("null where a value is needed")
    return value


def equal(a: object, b: object, read: Reading | None = None) -> bool:
    return identity(a, read) == identity(b, read)


def has_item(items: Iterable[object], item: object, read: Reading | None = None) -> bool:
    return identity(item, read) in (identity(other, read) for other in items)


def distinct(items: Iterable[Any], read: Reading | None = None) -> list[Any]:
    firsts: dict[object, Any] = {}
    for item in items:
        firsts.setdefault(identity(item, read), item)
    return list(firsts.values())


def add_up(numbers: Iterable[Any], add: Callable[[Any, Any], Any] = operator.add) -> Any:
    """Left to right. The built-in sum() rounds differently from one Python to the next."""
    return functools.reduce(add, numbers, 0)


# A result that would need rounding has no answer.
EXACT = decimal.Context(prec=10_000, traps=[decimal.Inexact, decimal.InvalidOperation])


def show_decimal(number: Any) -> Any:
    """A computed decimal, without an exponent unless that is huge."""
    if not isinstance(number, decimal.Decimal):
        return number
    return f"{number:f}" if abs(number.adjusted()) < 10_000 else str(number)
