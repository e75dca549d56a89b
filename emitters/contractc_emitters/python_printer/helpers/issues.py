"""Issues, and the shapes that find them."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

Path: TypeAlias = tuple[str | int, ...]


class ValidationIssue(NamedTuple):
    """One thing that is wrong with a value. `path` holds the keys and indexes that lead to it."""

    path: Path
    code: str
    message: str

    def __str__(self) -> str:
        where = "".join(
            f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{step!r}]"
            for step in self.path
        )
        return f"{where.removeprefix('.')}: {self.message}" if where else self.message


class ValidationError(ValueError):
    """A value does not fit its type. `issues` holds everything that is wrong with it."""

    def __init__(self, issues: list[ValidationIssue]) -> None:
        super().__init__(issues)
        self.issues = issues

    def __str__(self) -> str:
        if len(self.issues) == 1:
            return str(self.issues[0])
        return "\n  ".join([f"{len(self.issues)} issues", *map(str, self.issues)])


Issues: TypeAlias = list[ValidationIssue]
Memo: TypeAlias = dict[tuple[int, int], tuple[object, Issues]]


class Shape:
    """A description of a type, which can say what is wrong with a value."""

    def issues(self, value: Any, memo: Memo) -> Issues:
        """Paths start at `value`. `memo` holds what unions have found so far."""
        raise NotImplementedError

    def accepts(self, value: object) -> bool:
        return not self.issues(value, {})


# A named type is a function, so that it is built only after a failure and may refer to itself.
Part: TypeAlias = Shape | Callable[[], Shape]


@cache
def built(part: Part) -> Shape:
    return part if isinstance(part, Shape) else part()


def fault(code: str, message: str) -> Issues:
    return [ValidationIssue((), code, message)]


def wrong_type(wanted: str) -> Issues:
    return fault("type", f"Expected {wanted}")


def under(path: Path, issues: Issues) -> Issues:
    return [issue._replace(path=path + issue.path) for issue in issues]


def explain(value: object, part: Part) -> ValidationError:
    """The error for a value that failed its quick check."""
    try:
        issues = built(part).issues(value, {})
    except RecursionError:
        issues = []
    # Depth is the one reason for refusal that shapes do not know.
    return ValidationError(issues or fault("too_deep", "Nested too deeply"))


MAX_DEPTH = 256


def check_nested(check: Callable[[Any, int], bool], value: object) -> bool:
    """Run the check of a recursive type, which gives up on data that is cyclic or too deep."""
    try:
        return check(value, 0)
    except RecursionError:
        return False


class Semantic(NamedTuple):
    """Marks a semantic type, inside `Annotated`."""

    name: str
