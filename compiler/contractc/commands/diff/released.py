"""Comparing with an IR of version 1, whose compiler read the same source differently.

It translated fewer validators, wrote out values that are now withheld, and fingerprinted only the text of a lost
function. None of that is a change to the contract.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from contractc import ir
from contractc.commands.diff.hidden import tool_differences
from contractc.commands.diff.types import Comparison, Differences
from contractc.frontends.pydantic.constraints import loosened
from contractc.reference import accepts, passes
from contractc.samples import NoExample, Sampler
from contractc.samples.rule_mutations import moves
from contractc.samples.variations import variations

_FOUND_THEN_TOO = ("loss/format", "loss/key", "loss/validator", "loss/discriminator")
"""The losses with no function that both compilers report alike, so that a new one is news."""
_DOUBT = re.compile(r"\bit (depends on|holds a `|is not the value|can change while)")
"""How a loss says that a validator reads a value that is no constant."""
_RANDOM_VALUES, _MOVES = 20, 300


class ReleasedComparison(Comparison):
    def __init__(self, old: ir.Contract, new: ir.Contract, view: ir.View) -> None:
        super().__init__(old, new, view)
        self._old_gaps: dict[str, list[ir.Gap]] = defaultdict(list)
        self._were_optional: dict[str, set[str]] = defaultdict(set)
        for definition in old.definitions:
            self._old_gaps[definition.origin] += definition.gaps
            self._were_optional[definition.origin] |= {f.name for f in _fields(definition.type) if not f.required}

    def definitions(self, old: ir.Definition, new: ir.Definition, subject: str) -> Differences:
        # What a validator does to the output view depends on its loss, which only the input view has.
        lost = self._old_gaps[old.origin]
        texts = {(each.member, each.digest): each.function for each in new.fingerprints if each.function}
        saved = {(gap.member, gap.digest) for gap in lost}
        unchanged = {_code(name) for key, name in texts.items() if key in saved}
        others = {_code(name) for key, name in texts.items() if key not in saved}
        codes = {rule.code for node in ir.walk(old.type) if isinstance(node, ir.Checked) for rule in node.rules}
        losses: dict[str | None, list[ir.Gap]] = defaultdict(list)
        for gap in lost:
            losses[gap.member].append(gap)

        bare = {field.name for field in _fields(old.type) if loosened(field.type) == field.type}
        untyped = {gap.member for gap in lost if gap.code == "loss/serializer" and (gap.member, gap.digest) in texts}

        def untranslated(type_: ir.Type, member: str | None) -> ir.Type:
            """Without what either compiler made of the code that was lost then."""
            if isinstance(type_, ir.Object):
                fields = (replace(field, type=untranslated(field.type, field.name)) for field in type_.fields)
                return replace(type_, fields=tuple(fields))
            if self.view == "output" and member and member in untyped:
                return ir.Unknown()
            type_ = ir.with_children(type_, tuple(untranslated(child, member) for child in ir.children(type_)))
            if isinstance(type_, ir.Checked) and (losses[member] if member else lost):
                kept = (r for r in type_.rules if r.code in others or (r.code in codes and r.code not in unchanged))
                was_lost = any(gap.respells or gap.code == "loss/discriminator" for gap in losses[member])
                return ir.checked(type_.inner, tuple(kept), () if was_lost else type_.steps)
            return loosened(type_) if self.view == "output" and member in bare and losses[member] else type_

        def is_withheld(gap: ir.Gap) -> bool:
            was_translated = (gap.member, gap.digest) not in saved and _code(
                texts.get((gap.member, gap.digest), "")
            ) in codes
            return gap.code == "loss/withheld" or (was_translated and bool(_DOUBT.search(gap.message)))

        withheld = {gap.member for gap in new.gaps if is_withheld(gap)}
        before, after = (_unchecked(untranslated(side.type, None), withheld) for side in (old, new))
        after = self._with_saved_defaults(after, old, new)
        gone, came = _gaps(old.gaps, [gap for gap in new.gaps if not is_withheld(gap)], set(texts))
        yield from super().definitions(
            replace(old, type=before, gaps=gone), replace(new, type=after, gaps=came, fingerprints=()), subject
        )

    def tools(self, old: ir.Tool, new: ir.Tool) -> Differences:
        gone, came = _gaps(old.gaps, new.gaps, set())
        return tool_differences(replace(old, gaps=gone), replace(new, gaps=came), self.view)

    def rules(self, old: Sequence[ir.Rule], new: Sequence[ir.Rule], of: ir.Type, subject: str) -> Differences:
        """A translated function left no text to recognise, and may now be translated in other words."""
        found = list(super().rules(old, new, of, subject))
        if not (found and old and new and _constants(old) == _constants(new) and self._agree(old, new, of)):
            yield from found

    def _with_saved_defaults(self, type_: ir.Type, old: ir.Definition, new: ir.Definition) -> ir.Type:
        """Which defaults are known has changed, and a dump may lack a field only if its default is.

        A field whose validated default is refused was always required, though the release did not say so.
        """
        validated = {each.member for each in new.fingerprints if not each.function}
        saved = {field.name: field for field in _fields(old.type) if field.name in self._were_optional[old.origin]}

        def as_saved(field: ir.Field) -> ir.Field:
            then = saved.get(field.name)
            if then and self.view == "input" and then.default is None and field.name in validated:
                field = replace(field, required=False)
            if then is None or (then.default is None) == (field.default is None):
                return field
            return replace(field, default=then.default, required=(then if self.view == "output" else field).required)

        return ir.transform(
            type_, lambda n: replace(n, fields=tuple(map(as_saved, n.fields))) if isinstance(n, ir.Object) else n
        )

    def _agree(self, old: Sequence[ir.Rule], new: Sequence[ir.Rule], type_: ir.Type) -> bool:
        def verdict(rules: Sequence[ir.Rule], value: Any) -> bool:
            return all(passes(rule, {"value": value}) for rule in rules)

        with suppress(NoExample):
            values = (value for value in self._values(type_, (*old, *new)) if accepts(type_, value, self.new.by_id))
            return all(verdict(old, value) == verdict(new, value) for value in values)
        return False

    def _values(self, type_: ir.Type, rules: tuple[ir.Rule, ...]) -> Iterator[Any]:
        """On both sides of each edge of the type and of the rules."""
        sampler = Sampler(self.new.by_id)
        yield from variations(sampler, type_)
        starts = [sampler.natural(type_), *(sampler.random(type_) for _ in range(_RANDOM_VALUES))]
        with suppress(NoExample):
            starts.append(sampler.natural(ir.checked(type_, rules)))
        for start in starts:
            yield from (start, *islice(moves(start, rules, self.new.by_id), _MOVES))


def _gaps(
    old: Sequence[ir.Gap], new: Sequence[ir.Gap], texts: set[tuple[str | None, str]]
) -> tuple[tuple[ir.Gap, ...], tuple[ir.Gap, ...]]:
    """Those of each side that stand for a change, with a fingerprint that says so."""
    running = texts | {(gap.member, gap.digest) for gap in new}
    gone = [gap for gap in old if gap.digest and (gap.member, gap.digest) not in running]
    saved = {(gap.member, gap.digest or gap.code) for gap in old}
    places = {gap.member for gap in old}

    def is_new(gap: ir.Gap) -> bool:
        if (gap.member, gap.code) in saved:
            return False
        if gap.digest:
            return (gap.member, gap.digest) not in saved
        return gap.code in _FOUND_THEN_TOO and gap.member not in places

    came = filter(is_new, new)
    return tuple(replace(g, fingerprint="old") for g in gone), tuple(replace(g, fingerprint="new") for g in came)


def _unchecked(type_: ir.Type, members: set[str | None]) -> ir.Type:
    """Without the checks on some members, where None is the whole."""
    if not members:
        return type_
    if isinstance(type_, ir.Checked):
        return _unchecked(type_.inner, members)
    if isinstance(type_, ir.Object):
        fields = (replace(f, type=loosened(f.type)) if f.name in members else f for f in type_.fields)
        return replace(type_, fields=tuple(fields))
    return loosened(type_)


def _fields(type_: ir.Type) -> list[ir.Field]:
    return [field for node in ir.walk(type_) if isinstance(node, ir.Object) for field in node.fields]


def _code(function: str) -> str:
    """That of a function's rules, unless its errors have their own."""
    return "value_error" if function == "lambda" else function


def _constants(rules: Sequence[ir.Rule]) -> set[Hashable]:
    """Those that the author must have written. A translation brings in small ones of its own."""
    parts = list(ir.subexpressions(*(rule.test for rule in rules)))
    found: set[Hashable] = {part.value.text for part in parts if isinstance(part, ir.Const)}
    found |= {part.pattern for part in parts if isinstance(part, ir.Matches)}
    return found - {"0", "1", "-1", "true", "false", "null", '""', "[]"}
