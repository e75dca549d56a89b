"""Splitting a string into code points once, before a loop that indexes or measures it at every turn."""

from dataclasses import replace

from contractc.api import ir
from contractc_emitters.zod.flow import Body, Flow

_TEXT = ir.Sort("string")
_CHARACTERS = ir.Sort("list", _TEXT)


def hoisted(function: ir.Function, body: Body) -> Body:
    flow = Flow()
    whole = flow.of_body(body)
    unsure = whole.exposed - {parameter.name for parameter in function.parameters}
    parts = ir.subexpressions(*(expr for statement in ir.statements(body) for expr in ir.evaluated(statement)))
    taken = {part.name for part in parts if isinstance(part, ir.Var)} | whole.mentioned

    def visit(statements: Body) -> Body:
        made: list[ir.Statement] = []
        for statement in statements:
            lists: dict[str, ir.Var] = {}
            for text in _split_in_loop(statement):
                if (
                    text.name not in {*unsure, *lists, *flow.of(statement).assigned}
                    and text.name in flow.of(statement).read
                ):
                    name = f"{text.name}_chars"
                    while name in taken:
                        name += "_"
                    taken.add(name)
                    lists[text.name] = ir.Var(name, _CHARACTERS)
                    made.append(ir.Assign(lists[text.name], ir.Call("characters", (text,), _CHARACTERS)))
            made.append(ir.with_bodies(_using(statement, lists) if lists else statement, visit))
        return tuple(made)

    return visit(body)


def _split(expr: ir.Expr) -> ir.Var | None:
    """The variable whose code points an operation needs."""
    is_split = isinstance(expr, ir.Call) and expr.op in ("index", "len", "slice") and expr.args[0].sort == _TEXT
    return text if is_split and isinstance(text := ir.operands(expr)[0], ir.Var) else None


def _split_in_loop(statement: ir.Statement) -> list[ir.Var]:
    repeated = [part.body for part in ir.subexpressions(*ir.evaluated(statement)) if isinstance(part, ir.Each)]
    if isinstance(statement, ir.For):
        repeated += (expr for inner in ir.statements(statement.body) for expr in ir.evaluated(inner))
    return [text for expr in ir.subexpressions(*repeated) if (text := _split(expr))]


def _using(statement: ir.Statement, lists: dict[str, ir.Var]) -> ir.Statement:
    def change(expr: ir.Expr) -> ir.Expr:
        expr = ir.rebuild(expr, change)
        if not isinstance(expr, ir.Call) or not (text := _split(expr)) or text.name not in lists:
            return expr
        made = replace(expr, args=(lists[text.name], *expr.args[1:]))
        if expr.op != "slice":
            return made
        return ir.Call("join", (replace(made, sort=_CHARACTERS), ir.Const(ir.Json('""'), _TEXT)), _TEXT)

    return ir.with_expressions((statement,), change)[0]
