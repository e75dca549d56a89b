"""What TypeScript's flow analysis will see in a function: which code is reached, and which variables are assigned."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from contractc.api import ir

Body = tuple[ir.Statement, ...]
Exit = ir.Jump | None
"""None is the end of the statements."""


def names_read(*roots: ir.Expr) -> Iterator[str]:
    """The variables that expressions take from around them."""
    for expr in roots:
        if isinstance(expr, ir.Var):
            yield expr.name
        elif isinstance(expr, ir.Each):
            yield from names_read(expr.over)
            yield from (name for name in names_read(*ir.operands(expr)[1:]) if name != expr.var)
        else:
            yield from names_read(*ir.operands(expr))


@dataclass
class Summary:
    read: set[str]
    assigned: set[str]
    """On any way through."""
    exposed: set[str]
    """Those that may be read before they are assigned."""
    exits: dict[Exit, set[str]]
    """Each way out but returning, with the variables that are surely assigned by then."""

    @property
    def mentioned(self) -> set[str]:
        return self.read | self.assigned

    def add(self, other: "Summary", given: set[str]) -> None:
        """Statements that run once `given` are assigned."""
        self.read |= other.read
        self.assigned |= other.assigned
        self.exposed |= other.exposed - given
        for way, names in other.exits.items():
            self.exits[way] = self.exits.get(way, names | given) & (names | given)


class Flow:
    def __init__(self) -> None:
        self._known: dict[int, tuple[ir.Statement, Summary]] = {}

    def reached(self, body: Body) -> Body:
        """The statements without those that never run, and without blocks that nothing leaves."""
        kept: list[ir.Statement] = []
        for statement in body:
            if isinstance(statement, ir.If):
                statement = ir.If(statement.test, self.reached(statement.then), self.reached(statement.otherwise))
            elif isinstance(statement, ir.For | ir.Block):
                statement = replace(statement, body=self.reached(statement.body))
            if isinstance(statement, ir.Block) and not self._is_left(statement):
                kept += statement.body
            else:
                kept.append(statement)
            if None not in self.of(statement).exits:
                break
        return tuple(kept)

    def _is_left(self, block: ir.Block) -> bool:
        return ir.Jump("leave", block.label) in self.of_body(block.body).exits

    def of_body(self, body: Body) -> Summary:
        total = Summary(set(), set(), set(), {None: set()})
        for statement in body:
            total.add(self.of(statement), total.exits.pop(None, set()))
        return total

    def of(self, statement: ir.Statement) -> Summary:
        if id(statement) not in self._known:
            self._known[id(statement)] = statement, self._summary(statement)
        return self._known[id(statement)][1]

    def _summary(self, statement: ir.Statement) -> Summary:
        read = set(names_read(*ir.evaluated(statement)))
        own = Summary(read, set(), set(read), {})
        match statement:
            case ir.Assign(target):
                own.assigned, own.exits = {target.name}, {None: {target.name}}
            case ir.Jump():
                own.exits = {statement: set()}
            case ir.If():
                own.add(self.of_body(statement.then), set())
                own.add(self.of_body(statement.otherwise), set())
            case ir.For():
                inner = self.of_body(statement.body)
                inner.read.discard(statement.item.name)
                inner.exposed.discard(statement.item.name)
                own.add(inner, set())
                own.exits = {way: names for way, names in own.exits.items() if way and way.how == "leave"}
                own.exits[None] = set()
            case ir.Block():
                own.add(self.of_body(statement.body), set())
                if (left := own.exits.pop(ir.Jump("leave", statement.label), None)) is not None:
                    own.exits[None] = own.exits.get(None, left) & left
        return own
