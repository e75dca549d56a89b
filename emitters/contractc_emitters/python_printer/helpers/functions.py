"""What the source's own functions need: refusals, steps before a type, and checks of kind."""

from collections.abc import Hashable, Iterable
from json import dumps
from typing import Any, NamedTuple

from .issues import Issues, Memo, Part, Path, ValidationIssue, built
from .rules import Checked, Rule, quoted
from .values import ABSENT, Reading, identity, integer_key


def as_text(value: object) -> str:
    """A value as a message shows it."""
    if type(value) is float and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    return value if type(value) is str else dumps(value, ensure_ascii=False)


class Refusal(Exception):
    """A function refuses its value. A part of the message that may have no answer is a function."""

    def __init__(self, *message: Any, code: str | None = None, at: Path = ()) -> None:
        super().__init__(*message)
        self.code = code
        self.at = at

    def issue(self, code: str, at: Path) -> ValidationIssue:
        """Its issue, under a rule or step that has this code and place."""
        text = "".join(quoted(self.shown, part) for part in self.args)
        return ValidationIssue(at + self.at, self.code or code, text)

    def shown(self, part: Any) -> str:
        return as_text(part() if callable(part) else part)


class RefusingRule(Rule):
    """A rule whose test may refuse a value in its own words."""

    def issue(self, value: object) -> ValidationIssue:
        try:
            self.test(value)
        except Exception as error:
            if isinstance(error, Refusal):
                return error.issue(self.code, self.at)
        return super().issue(value)


class Step(NamedTuple):
    """Makes the value that a type sees. It leaves the one that it is given as it is."""

    run: Reading
    code: str
    at: Path = ()


def after_steps(steps: Iterable[Step], value: object) -> Any:
    """What the steps make of a value; `ABSENT` if one of them fails."""
    try:
        for step in steps:
            value = step.run(value)
    except Exception:
        return ABSENT
    return value


class Prepared(Checked):
    """The type and its rules see what the steps make of a value."""

    def __init__(self, steps: Iterable[Step], part: Part, rules: Iterable[Rule] = ()) -> None:
        super().__init__(part, rules)
        self.steps = steps

    def issues(self, value: Any, memo: Memo) -> Issues:
        for step in self.steps:
            try:
                value = step.run(value)
            except Refusal as refusal:
                return [refusal.issue(step.code, step.at)]
            except Exception:
                # The type usually says better what is wrong with such a value.
                issues = built(self.part).issues(value, memo)
                return issues or [ValidationIssue(step.at, step.code, "Invalid input")]
        return super().issues(value, memo)


def integer_or_text(key: object) -> object:
    """A key as the steps before an integer see it."""
    return key if (number := integer_key(key)) is None else number


def expect(value: Any, *kinds: type, nullable: bool = False) -> Any:
    """The value, which must be of one of some kinds."""
    if type(value) in kinds or (nullable and value is None):
        return value
    raise TypeError("a value of another kind")


def hashed(value: Any, read: Reading | None = None) -> Hashable:
    """An item as a set holds it. Strings and numbers stand for themselves."""
    if type(value) in (bool, list, dict):
        return identity(value, read)
    scalar: Hashable = read(value) if read else value
    return scalar
