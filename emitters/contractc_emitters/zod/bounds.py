"""How large the values of expressions can be: an integer's magnitude, a string's length, or that of a list's items."""

from collections.abc import Iterable

from contractc.api import ir

EXACT = 2**53
"""Every integer up to this is a JavaScript number, and one that is sent is taken to be below it."""

_LONGEST = 10**7
"""No string or list is taken to be longer."""
_HUGE = 2**128
_SAME = frozenset("neg abs floordiv reverse sorted distinct min max values index slice cast strip trim split".split())  # noqa: SIM905
_EITHER = frozenset({"list", "append", "concat", "if"})
_SMALL = {
    **dict.fromkeys(("len", "indices", "last_position", "code_point", "microsecond", "year"), _LONGEST),
    **dict.fromkeys(("month", "day", "weekday", "hour", "minute", "second"), 60),
    "characters": 1,
    "character": 1,
    "days": 10**9,
}

Variables = dict[str, int]


def holds_integers(sort: ir.Sort) -> bool:
    return sort.kind == "integer" or (sort.kind == "list" and sort.item is not None and holds_integers(sort.item))


def limits_of(contract: ir.Contract, type_: ir.Type, rule: ir.Rule) -> dict[str | None, int]:
    """The bounds that a type puts on itself, under None, or by key on the fields that a rule reads."""
    read = {each.key for each in ir.subexpressions(rule.test, *rule.holes) if isinstance(each, ir.Get)}
    node = contract.resolve(type_)
    fields = node.fields if isinstance(node, ir.Object) else ()
    parts: dict[str | None, ir.Type] = {field.key: field.type for field in fields if field.key in read}
    found = {key: contract.resolve(ir.without_null(part) or part) for key, part in (parts | {None: node}).items()}
    return {
        key: max(abs(one.min.value), abs(one.max.value))
        for key, one in found.items()
        if isinstance(one, ir.Integer) and one.min and one.max
    }


def _innermost(sort: ir.Sort) -> str:
    return _innermost(sort.item) if sort.item else sort.kind


def _unknown(sort: ir.Sort) -> int:
    return _LONGEST if _innermost(sort) == "string" else EXACT - 1


def _size(data: object) -> int:
    if isinstance(data, list | dict):
        return max(map(_size, data.values() if isinstance(data, dict) else data), default=0)
    return abs(data) if isinstance(data, int) else len(data) if isinstance(data, str) else 0


def _joined(*all_: Variables) -> Variables:
    return {name: max(one.get(name, 0) for one in all_) for name in set().union(*all_)}


class Bounds:
    def __init__(self, limits: dict[str | None, int]) -> None:
        self._limits = limits
        self._largest: dict[int, int] = {}
        self._results: dict[tuple[int, ...], int] = {}
        self._jumps: list[Variables] = []
        self._returned: list[int] = []
        """For each function that is being read."""

    def largest(self, expr: ir.Expr) -> int:
        """Over every time that `of` came to it."""
        return self._largest.get(id(expr), 0)

    def of(self, expr: ir.Expr, variables: Variables) -> int:
        bound = min(self._of(expr, variables), _LONGEST if _innermost(expr.sort) == "string" else _HUGE)
        self._largest[id(expr)] = max(bound, self.largest(expr))
        return bound

    def _of(self, expr: ir.Expr, variables: Variables) -> int:
        if isinstance(expr, ir.Each):
            inner = variables | {expr.var: self.of(expr.over, variables)}
            sizes = [self.of(part, inner) for part in (expr.body, expr.where) if part]
            return sizes[0] if expr.op == "map" else inner[expr.var]
        sizes = [self.of(operand, variables) for operand in ir.operands(expr)]
        match expr:
            case ir.Const():
                return _size(expr.value.value)
            case ir.Var():
                return variables.get(expr.name, _unknown(expr.sort))
            case ir.Get(target=ir.Var("value")) if not self._returned and expr.key in self._limits:
                return self._limits[expr.key]
            case ir.Apply():
                return self._applied(expr.function, sizes)
            case ir.Call():
                return self._call(expr, sizes)
        return _unknown(expr.sort)

    def _call(self, expr: ir.Call, sizes: list[int]) -> int:
        match expr.op, expr.args:
            case "add" | "sub", _:
                return sum(sizes)
            case "mul", _:
                return sizes[0] * sizes[1]
            case "mod", _:
                return sizes[1]
            case "sum", _:
                return sizes[0] * _LONGEST
            case "parse_integer", _:
                return int(min(sizes[1], 36) ** min(sizes[0], 128))
            case "text", (number,) if number.sort.kind == "integer" and sizes[0] < _HUGE:
                return len(str(sizes[0])) + 1
            case "lower" | "upper", _:
                return 3 * sizes[0]
            case "position", (whole, _):
                return sizes[0] if whole.sort.kind == "string" else _LONGEST
            case "index", (whole, _) if whole.sort.kind == "string":
                return 1
            case "slice", (whole, start, stop) if whole.sort.kind == "string":
                return min(sizes[0], _width(start, stop))
        # A bound says nothing once its value is read as another kind.
        alike = [s for s, arg in zip(sizes, expr.args, strict=True) if _innermost(arg.sort) == _innermost(expr.sort)]
        if expr.op in _SAME and _innermost(expr.args[0].sort) == _innermost(expr.sort):
            return sizes[0]
        if expr.op in _EITHER and _innermost(expr.sort) != "any":
            return max(alike, default=0)
        return _SMALL.get(expr.op, _unknown(expr.sort))

    def _applied(self, function: ir.Function, sizes: list[int]) -> int:
        key = (id(function), *sizes)
        if key not in self._results:
            outer, self._jumps = self._jumps, []
            self._returned.append(0)
            self._run(function.body, {var.name: size for var, size in zip(function.parameters, sizes, strict=True)})
            self._results[key], self._jumps = self._returned.pop(), outer
        return self._results[key]

    def _run(self, body: Iterable[ir.Statement], variables: Variables) -> Variables:
        variables = dict(variables)
        for statement in body:
            sizes = [self.of(expr, variables) for expr in ir.evaluated(statement)]
            match statement:
                case ir.Assign():
                    variables[statement.target.name] = sizes[0]
                case ir.Return():
                    self._returned[-1] = max(self._returned[-1], sizes[0])
                case ir.Jump():
                    self._jumps.append(dict(variables))
                case ir.If():
                    variables = _joined(self._run(statement.then, variables), self._run(statement.otherwise, variables))
                case ir.Block():
                    variables = self._through(statement.body, variables)
                case ir.For():
                    variables = self._loop(statement.body, variables | {statement.item.name: sizes[0]})
        return variables

    def _through(self, body: Iterable[ir.Statement], variables: Variables) -> Variables:
        """However the body is left."""
        start = len(self._jumps)
        end = self._run(body, variables)
        return _joined(end, *self._jumps[start:])

    def _loop(self, body: tuple[ir.Statement, ...], variables: Variables) -> Variables:
        def once(before: Variables) -> Variables:
            return _joined(before, self._through(body, before))

        first = once(variables)
        second = first if first == variables else once(first)
        if second == first:
            return first
        # What grows by a steady step is bounded by the number of turns. Anything faster has no bound.
        steps = {name: size - first.get(name, 0) for name, size in second.items()}
        guess = {name: min(size + steps[name] * _LONGEST, _HUGE) for name, size in second.items()}
        for turn in range(len(guess) + 3):
            further = once(guess)
            faster = [name for name, size in further.items() if size - guess[name] > steps[name]]
            if not faster:
                break
            # One that only copies a growing variable catches up in a turn or two.
            guess |= {name: further[name] if turn < 2 and not steps[name] else _HUGE for name in faster}
        return further


def _width(start: ir.Expr, stop: ir.Expr) -> int:
    """The most that a slice can hold."""
    low, high = (bound.value.value if isinstance(bound, ir.Const) else None for bound in (start, stop))
    if low is not None and low < 0:
        return int(-low)
    if high is not None and high >= 0:
        return int(max(0, high - (low or 0)))
    is_window = isinstance(stop, ir.Call) and stop.op == "add" and stop.args[0] == start
    return _size(stop.args[1].value.value) if is_window and isinstance(stop.args[1], ir.Const) else _LONGEST  # type: ignore[union-attr]
