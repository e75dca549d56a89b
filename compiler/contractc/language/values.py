"""Written values as JSON. A bare word is an enum's member, and a number with a unit is a duration or a size."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from fractions import Fraction
from typing import Any

from contractc import ir
from contractc.diagnostics import suggestion
from contractc.language import syntax
from contractc.language.definitions import DefinitionTable
from contractc.language.problems import hint, problem, quoted
from contractc.rules.formats import READERS, write_duration

WORDS = {"null": None, "true": True, "false": False}
MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
BYTES = {"B": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}

_EXAMPLES = {
    "decimal": "12.50",
    "date": "2030-01-31",
    "time": "09:30:00",
    "datetime": "2030-01-31T09:30:00Z",
    "duration": "PT1H30M",
}


def by_key(settings: Iterable[syntax.Setting]) -> dict[str, syntax.Setting]:
    kept: dict[str, syntax.Setting] = {}
    for setting in settings:
        if kept.setdefault(setting.key.text, setting) is not setting:
            raise problem("duplicate", f"`{setting.key.text}` is given twice.", setting.key.span)
    return kept


def number(node: syntax.Number) -> int | float:
    if node.unit:
        raise problem("value", f"A plain number is needed here, without `{node.unit}`.", node.span)
    return int(node.digits) if node.digits.lstrip("-").isdigit() else float(node.digits)


def amount(node: syntax.Value, units: Mapping[str, int]) -> int:
    """A quantity in the first of its units."""
    if not isinstance(node, syntax.Number) or node.unit not in units:
        raise problem("value", f"This needs a number followed by its unit: {quoted(units)}.", node.span)
    exact = Fraction(node.digits) * units[node.unit]
    if exact.denominator != 1 or abs(exact) >= 2**53:
        raise problem("value", f"This must come to a whole number of `{next(iter(units))}`, below 2^53.", node.span)
    return int(exact)


def duration(node: syntax.Number) -> str:
    return write_duration(timedelta(milliseconds=amount(node, MILLISECONDS)))


def spelled(node: syntax.Value, kind: str) -> str:
    """A decimal or temporal value, as JSON spells it."""
    if isinstance(node, syntax.Number) and kind == "duration":
        return duration(node)
    if isinstance(node, syntax.Number) and kind == "decimal":
        number(node)
        return node.digits
    try:
        READERS[kind](text := node.text if isinstance(node, syntax.Text) else "")
    except ValueError:
        raise problem("value", f'This is not a {kind}, which looks like "{_EXAMPLES[kind]}".', node.span) from None
    return text


def plain(node: syntax.Value) -> Any:
    return typed(node, ir.Unknown(), DefinitionTable())


def typed(node: syntax.Value, type_: ir.Type, table: DefinitionTable) -> Any:
    """The type only helps to read the value, which may still not fit it."""
    choices = table.choices(type_)
    match node:
        case syntax.Text():
            return node.text
        case syntax.Number():
            kinds = {choice.unit if isinstance(choice, ir.Temporal) else choice.kind for choice in choices}
            if node.unit and "duration" in kinds:
                return duration(node)
            exact = "decimal" in kinds and not kinds & {"integer", "number"}
            return spelled(node, "decimal") if exact else number(node)
        case syntax.Name() if node.text in WORDS:
            return WORDS[node.text]
        case syntax.Name():
            members = table.members(type_)
            if node.text in members:
                return members[node.text].value
            advice = hint(node.text, members) or suggestion(node.text, WORDS) or " Text goes in quotes."
            raise problem("value", f"`{node.text}` is not a value here.{_null_for(node.text) or advice}", node.span)
        case syntax.ListValue():
            item = table.item(type_)
            places = next((choice.items for choice in choices if isinstance(choice, ir.Tuple)), ())
            return [typed(value, places[n] if n < len(places) else item, table) for n, value in enumerate(node.items)]
        case syntax.ObjectValue():
            fields = {f.key: f.type for choice in choices if isinstance(choice, ir.Object) for f in choice.fields}
            item = table.item(type_)
            entries = by_key(node.entries)
            return {key: typed(entry.value, fields.get(key, item), table) for key, entry in entries.items()}


def _null_for(word: str) -> str:
    return " Write `null`." if word in ("None", "undefined", "nil") else ""
