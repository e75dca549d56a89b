"""Shapes of arrays, objects and unions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .issues import Issues, Memo, Part, Path, Shape, built, fault, under, wrong_type
from .scalars import size_issues
from .values import ABSENT, Place, Reading, as_path, identity, is_among, leftovers, locate


class Array(Shape):
    def __init__(self, item: Part, *, min_length: int = 0, max_length: int | None = None) -> None:
        self.item = item
        self.lengths = min_length, max_length

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not list:
            return wrong_type("an array")
        issues = size_issues(len(value), "item", *self.lengths)
        for index, item in enumerate(value):
            issues += under((index,), built(self.item).issues(item, memo))
        return issues


def count_distinct(items: list[Any], read: Reading | None = None) -> float:
    """NaN, which meets no limit, for items that are cyclic or not JSON."""
    try:
        return len({identity(item, read) for item in items})
    except Exception:
        return float("nan")


class Set(Array):
    """Repeats are accepted, and lengths count the items that are distinct by value."""

    def __init__(self, item: Part, read: Reading | None = None, **lengths: int) -> None:
        super().__init__(item)
        self.read = read
        self.limits = lengths.get("min_length", 0), lengths.get("max_length")

    def issues(self, value: Any, memo: Memo) -> Issues:
        if issues := super().issues(value, memo):
            return issues
        if not isinstance(count := count_distinct(value, self.read), int):
            return wrong_type("an array of JSON values")
        return size_issues(count, "different item", *self.limits)


class Tuple(Shape):
    """The last items may be left off down to `min_length`, and any further ones fit `rest`."""

    def __init__(
        self, *items: Part, min_length: int | None = None, rest: Part | None = None
    ) -> None:
        self.items = items
        self.rest = rest
        self.lengths = (
            len(items) if min_length is None else min_length,
            None if rest else len(items),
        )

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not list:
            return wrong_type("an array")
        issues = size_issues(len(value), "item", *self.lengths)
        for index, item in enumerate(value):
            if part := self.items[index] if index < len(self.items) else self.rest:
                issues += under((index,), built(part).issues(item, memo))
        return issues


def key_path(key: object) -> Path:
    return (key,) if type(key) is str else (f"<{type(key).__name__}>",)


class Map(Shape):
    """`key` sees what `read` makes of each key."""

    def __init__(
        self,
        key: Part,
        item: Part,
        read: Reading = lambda key: key,
        *,
        min_length: int = 0,
        max_length: int | None = None,
    ) -> None:
        self.key = key
        self.item = item
        self.read = read
        self.lengths = min_length, max_length

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not dict:
            return wrong_type("an object")
        issues = size_issues(len(value), "key", *self.lengths)
        for key, item in value.items():
            for issue in built(self.key).issues(self.read(key), memo):
                issues.append(
                    issue._replace(path=key_path(key), message=f"Bad key. {issue.message}")
                )
            issues += under(key_path(key), built(self.item).issues(item, memo))
        return issues


class Field(NamedTuple):
    """`where` is the field's key, or a list of the places that it may be in."""

    where: str | Sequence[Place]
    part: Part
    required: bool = True


class Object(Shape):
    """`extra` is what undeclared keys may hold: anything (True), nothing (False) or a type."""

    def __init__(self, *fields: Field, extra: Part | bool = True) -> None:
        self.fields = fields
        self.extra = extra

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not dict:
            return wrong_type("an object")
        issues = []
        for where, part, required in self.fields:
            places = [where] if isinstance(where, str) else where
            path, item = locate(value, places)
            if item is not ABSENT:
                issues += under(path, built(part).issues(item, memo))
            elif required:
                issues += under(as_path(places[0]), fault("missing", "Required"))
        if self.extra is not True:
            for key, item in leftovers(value, *(field.where for field in self.fields)).items():
                if self.extra is False:
                    issues += under(key_path(key), fault("extra", "Unexpected key"))
                else:
                    issues += under(key_path(key), built(self.extra).issues(item, memo))
        return issues


class Nullable(Shape):
    def __init__(self, part: Part) -> None:
        self.part = part

    def issues(self, value: Any, memo: Memo) -> Issues:
        return [] if value is None else built(self.part).issues(value, memo)


def misses_outright(issues: Issues) -> bool:
    """Whether the value is of another kind altogether, or has another member's constant."""
    return any(
        (issue.code == "type" and not issue.path)
        or (issue.code == "literal" and len(issue.path) < 2)
        for issue in issues
    )


class AnyOf(Shape):
    """Reports the issues of the one member that the value was meant for, if that is plain."""

    def __init__(self, *members: Part) -> None:
        self.members = members

    def issues(self, value: Any, memo: Memo) -> Issues:
        # Members that share a recursive field would otherwise take exponential time.
        if (key := (id(self), id(value))) not in memo:
            attempts = []
            for member in self.members:
                attempts.append(built(member).issues(value, memo))
            memo[key] = value, self.summary(attempts) if all(attempts) else []
        return list(memo[key][1])

    def summary(self, attempts: list[Issues]) -> Issues:
        close = [issues for issues in attempts if not misses_outright(issues)]
        if close and all(issues == close[0] for issues in close):
            return close[0]
        firsts = dict.fromkeys(str(issues[0])[:200] for issues in close or attempts)
        return fault("union", f"Fits no alternative ({'; '.join(list(firsts)[:5])})")


class Tagged(Shape):
    """`where` is the tag's key, or a list of keys. Each member is its shape, then its tags."""

    def __init__(self, where: str | list[str], *members: tuple[Any, ...]) -> None:
        self.keys = [where] if isinstance(where, str) else where
        self.members = members

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not dict:
            return wrong_type("an object")
        path, tag = locate(value, self.keys)
        if tag is ABSENT:
            return under((self.keys[0],), fault("missing", "Required"))
        for part, *tags in self.members:
            if is_among(tag, tags):
                return built(part).issues(value, memo)
        choices = " or ".join(repr(one) for member in self.members for one in member[1:])
        return under(path, fault("tag", f"Expected {choices}"))
