"""Reading a field in a rule. A sort says only `object`, so each expression travels with its type."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from contractc import ir, rules
from contractc.language.definitions import DefinitionTable
from contractc.language.problems import MAX_NESTING, hint, problem, too_deep


@dataclass(frozen=True, slots=True)
class Typed:
    expr: ir.Expr
    type: ir.Type = ir.Unknown()  # noqa: RUF009


def records_of(target: Typed, table: DefinitionTable) -> list[ir.Object]:
    choices = table.choices(target.type)
    return [choice for choice in choices if isinstance(choice, ir.Object)] if target.expr.sort.kind == "object" else []


def field_names(target: Typed, table: DefinitionTable) -> list[str]:
    return [field.name for record in records_of(target, table) for field in record.fields]


def read_field(
    target: Typed, name: str, span: ir.Span, table: DefinitionTable, copy: Callable[[ir.Expr], ir.Expr]
) -> Typed:
    """In a tagged union, a field reads as null for the members without it, whatever stray key was sent."""
    records = records_of(target, table)
    if not records:
        advice = f' Write `["{name}"]` for a key of a map.' if target.expr.sort.kind == "map" else ""
        if name in ("length", "len", "size", "count") and target.expr.sort.kind in ("list", "map", "string", "bytes"):
            advice = f" For its length, write `len({rules.describe(target.expr)})`.{advice}"
        kind = rules.sort_name(target.expr.sort)
        raise problem("rule", f"Only a record has fields, but `{name}` is asked of {kind}.{advice}", span)
    groups, type_ = _readings(records, name, target.expr.sort, span, table)
    if not groups:
        raise problem("unknown", f"There is no field `{name}`.{hint(name, field_names(target, table))}", span)
    reads = [replace(read, target=target.expr) for read in groups]
    everywhere = sum(map(len, groups.values())) == len(records)
    if everywhere and len(reads) == 1:
        return Typed(reads[0], type_)
    key = table.tag_key(target.type) or ""
    tags = [_tags(members, key, table) for members in groups.values()]
    every_tag = _tags(records, key, table)
    if not every_tag or len(set(every_tag)) < len(every_tag):
        raise problem("rule", f"The union's members differ in `{name}`, and no tag tells them apart.", span)
    if len(reads) > MAX_NESTING:
        raise too_deep(span)
    tag = replace(next(iter(_readings(records, key, target.expr.sort, span, table)[0])), target=target.expr)
    result: ir.Expr = reads.pop() if everywhere else rules.const(None)
    for read, picks in reversed(list(zip(reads, tags, strict=False))):
        listed = [pick.value for pick in picks]
        if len(listed) == 1:
            test = rules.call("eq", copy(tag), rules.const(listed[0]))
        else:
            test = rules.call("contains", rules.const(listed), copy(tag))
        result = rules.call("if", test, read, result)
    return Typed(result, type_)


def _readings(
    records: list[ir.Object], name: str, sort: ir.Sort, span: ir.Span, table: DefinitionTable
) -> tuple[dict[ir.Get, list[ir.Object]], ir.Type]:
    """The records that have a field, by how it is read from a placeholder; and its type in any of them."""
    groups: dict[ir.Get, list[ir.Object]] = {}
    types = []
    for record in records:
        if field := table.field(record, name):
            groups.setdefault(rules.get(ir.Var("", sort), field, table.sort(field.type, span)), []).append(record)
            types.append(field.type)
    return groups, ir.union(*types)


def _tags(records: list[ir.Object], key: str, table: DefinitionTable) -> list[ir.Json]:
    """Empty unless each record has some."""
    each = [(field := table.field(record, key)) and table.constants(field.type) for record in records]
    return [tag for tags in each for tag in tags or ()] if all(each) else []
