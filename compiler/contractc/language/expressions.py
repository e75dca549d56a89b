"""Type-checking an expression, and lowering it through the typed constructors of `contractc.rules`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

from contractc import ir, rules
from contractc.diagnostics import suggestion
from contractc.language import syntax, values
from contractc.language.arguments import misfit
from contractc.language.constraints import pattern
from contractc.language.definitions import DefinitionTable
from contractc.language.fields import Typed, field_names, read_field, records_of
from contractc.language.problems import MAX_NESTING, MAX_RULE_EXPANSION, hint, listed, problem, too_deep, too_large
from contractc.rules.formats import READERS
from contractc.rules.operations import CORE, OPERATIONS
from contractc.rules.operations.row import identity
from contractc.rules.printing import spelling
from contractc.rules.sorts import DECIMAL, is_plain

_OPERATORS: Mapping[str, ir.Op] = {
    "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "and": "and", "or": "or", "not": "not",
}  # fmt: skip
FUNCTIONS = [op for op in OPERATIONS if op in CORE and spelling(op) == op and op not in ("and", "or", "not", "if")]
MATCHERS = {"matches": "none", "matches_start": "start", "matches_whole": "both"}
_ELSEWHERE = {"length": "len(x)", "size": "len(x)", "contains": "item in whole", "includes": "item in whole",
              "set": "distinct(x)", "every": "all(...)", "some": "any(...)", "count": "len(x)",
              "unique": "len(distinct(x)) == len(x)"}  # fmt: skip
_VARIABLES = ("value", "args", "result", "context")


@dataclass(frozen=True, slots=True)
class Environment:
    table: DefinitionTable
    subject: Typed
    """`value` or `args`, whose fields go by their bare names."""
    variables: Mapping[str, Typed]
    """These hide the subject's fields."""
    predicates: Mapping[str, ir.HostPredicate | None]
    """None where they may not be called."""


class Checker:
    """For one rule. `like` is an expression that a constant is about to meet, and is read in the light of."""

    def __init__(self, environment: Environment, span: ir.Span) -> None:
        self._environment = environment
        self._table = environment.table
        self._variables = dict(environment.variables)
        self._bound: list[str] = []
        self._span = span
        self._depth = 0
        self._copied = 0

    def check(self, node: syntax.Expression, like: Typed | None = None) -> Typed:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep(node.span)
        try:
            return self._lower(node, like)
        except rules.SortError as cause:
            raise problem("rule", f"{cause}.", node.span) from None
        finally:
            self._depth -= 1

    def _lower(self, node: syntax.Expression, like: Typed | None) -> Typed:
        match node:
            case syntax.Operation(operator="-", operands=(syntax.Number() as number,)):
                return self._constant(syntax.Number("-" + number.digits, number.unit, node.span), like)
            case syntax.Text() | syntax.Number():
                return self._constant(node, like)
            case syntax.Name():
                return self._variable(node) or self._word(node, like)
            case syntax.Member(target=syntax.Name() as word) if like and not self._variable(word):
                if node.name in self._table.members(like.type):
                    raise problem("unknown", f"An enum's member is written on its own: `{node.name}`.", word.span)
                return self._word(word, None)
            case syntax.Member():
                return read_field(self.check(node.target), node.name, node.span, self._table, self._copy)
            case syntax.Index():
                return self._index(node)
            case syntax.Comparison():
                return self._comparison(node)
            case syntax.Operation():
                return self._operation(node, like)
            case syntax.Loop():
                return self._loop("map", node)
            case syntax.Call():
                return self._call(node)

    def _copy(self, expr: ir.Expr) -> ir.Expr:
        """Counts an expression that is written out once more, which nesting would make exponential."""
        self._copied += sum(1 for _ in ir.subexpressions(expr))
        if self._copied > MAX_RULE_EXPANSION:
            raise too_large(MAX_RULE_EXPANSION, self._span)
        return expr

    # Names and constants

    def _variable(self, node: syntax.Name) -> Typed | None:
        subject = self._environment.subject
        if node.text in values.WORDS:
            return Typed(rules.const(values.WORDS[node.text]))
        if node.text in self._variables:
            self._table.choices(self._variables[node.text].type)  # It raises if the type is unknown.
            return self._variables[node.text]
        if any(self._table.field(record, node.text) for record in records_of(subject, self._table)):
            return read_field(subject, node.text, node.span, self._table, self._copy)
        return subject if subject.expr == ir.Var(node.text, subject.expr.sort) else None

    def _word(self, node: syntax.Name, like: Typed | None) -> Typed:
        members = self._table.members(like.type) if like else {}
        if node.text in members:
            return Typed(rules.const(members[node.text].value))
        subject = self._environment.subject
        names = field_names(subject, self._table) or [cast(ir.Var, subject.expr).name]
        advice = hint(node.text, [*members, *self._variables, *names])
        if node.text in ("None", "undefined", "True", "False"):
            advice = f" Write `{node.text.lower() if node.text in ('True', 'False') else 'null'}`."
        elif (facts := self._variables.get("context")) and node.text in field_names(facts, self._table):
            advice = f" Write `context.{node.text}`."
        elif node.text in ("result", "context") and subject.expr == ir.Var("args", subject.expr.sort):
            advice = (
                " Only `ensures` sees it." if node.text == "result" else " Declare it, as in `context role: string`."
            )
        raise problem("unknown", f"There is no `{node.text}` here.{advice}", node.span)

    def _constant(self, node: syntax.Text | syntax.Number, like: Typed | None) -> Typed:
        kind: Any = like and like.expr.sort.kind
        if isinstance(node, syntax.Number):
            kind = "duration" if node.unit else kind if kind == "decimal" and type(values.number(node)) is float else ""
        if kind in READERS:
            return Typed(rules.const(values.spelled(node, kind), ir.Sort(kind)))
        value = values.plain(node)
        options = self._table.constants(like.type) if like else None
        if options and identity(value) not in [identity(option.value) for option in options]:
            advice = hint(ir.Json.of(value).text, [option.text for option in options])
            raise problem("rule", f"{ir.Json.of(value).text} is not among the possible values.{advice}", node.span)
        return Typed(rules.const(value))

    def _is_constant(self, node: syntax.Expression) -> bool:
        if isinstance(node, syntax.Operation) and node.operator in ("[]", "-"):
            return all(isinstance(part, syntax.Text | syntax.Number | syntax.Name) for part in node.operands) and all(
                map(self._is_constant, node.operands)
            )
        return isinstance(node, syntax.Text | syntax.Number) or (
            isinstance(node, syntax.Name) and not self._variable(node)
        )

    def _pair(self, operator: str, left: syntax.Expression, right: syntax.Expression) -> tuple[Typed, Typed]:
        """Two operands, of which a constant one is read second."""

        def like(other: Typed, is_whole: bool) -> Typed | None:
            if operator in ("in", "not in") and is_whole:
                return self._item(other, "") if other.expr.sort.kind == "list" else None
            if operator in ("in", "not in"):
                return Typed(ir.Var("", ir.Sort("list", other.expr.sort)), ir.Array(other.type))
            return other if operator in ("==", "!=") else Typed(other.expr)

        if self._is_constant(left) and not self._is_constant(right):
            second = self.check(right)
            return self.check(left, like(second, True)), second
        first = self.check(left)
        return first, self.check(right, like(first, False))

    def _item(self, whole: Typed, name: str) -> Typed:
        return Typed(rules.item_of(name, whole.expr), self._table.item(whole.type))

    # Operators

    def _index(self, node: syntax.Index) -> Typed:
        target = self.check(node.target)
        if target.expr.sort.kind == "object" and isinstance(node.key, syntax.Text):
            return read_field(target, node.key.text, node.span, self._table, self._copy)
        return Typed(rules.call("index", target.expr, self.check(node.key).expr), self._table.item(target.type))

    def _comparison(self, node: syntax.Comparison) -> Typed:
        tests: list[ir.Expr] = []
        for operator, left, right in zip(node.operators, node.operands, node.operands[1:], strict=False):
            a, b = (side.expr for side in self._pair(operator.text, left, right))
            try:
                if operator.text in _OPERATORS:
                    test = rules.call(_OPERATORS[operator.text], self._copy(a) if tests else a, b)
                else:
                    test = rules.call("contains", b, self._copy(a) if tests else a)
            except rules.SortError as cause:
                raise problem("rule", f"{cause}.", operator.span) from None
            tests.append(rules.call("not", test) if operator.text == "not in" else test)
        return Typed(rules.call("and", *tests) if len(tests) > 1 else tests[0])

    def _operation(self, node: syntax.Operation, like: Typed | None) -> Typed:
        match node.operator, node.operands:
            case "[]", items:
                inner = self._item(like, "") if like and like.expr.sort.kind == "list" else None
                return self._list([self.check(item, inner) for item in items])
            case "if", (test, then, otherwise):
                condition = self.check(test).expr
                a, b = (
                    (self.check(then, like), self.check(otherwise, like)) if like else self._pair("if", then, otherwise)
                )
                return Typed(rules.call("if", condition, *_alike([a.expr, b.expr])), ir.union(a.type, b.type))
            case "implies", sides:
                premise, conclusion = (self.check(side).expr for side in sides)
                if {premise.sort.kind, conclusion.sort.kind} != {"boolean"}:
                    given = " and ".join(rules.sort_name(side.sort) for side in (premise, conclusion))
                    raise rules.SortError(f"`implies` takes two booleans, but was given {given}")
                return Typed(rules.disjoin(rules.negate(premise), conclusion))
            case "-", (operand,):
                return Typed(rules.call("neg", self.check(operand).expr))
            case (("+" | "-" | "*") as operator, (left, right)):
                return Typed(rules.call(_OPERATORS[operator], *(s.expr for s in self._pair(operator, left, right))))
        return Typed(rules.call(_OPERATORS[node.operator], *(self.check(part).expr for part in node.operands)))

    def _list(self, items: Sequence[Typed]) -> Typed:
        made = rules.call("list", *_alike([item.expr for item in items]))
        constants = [arg.value.value for arg in made.args if isinstance(arg, ir.Const)]
        if len(constants) == len(items) and is_plain(made.sort):
            return Typed(rules.const(constants))
        return Typed(made, ir.Array(ir.union(*(item.type for item in items))))

    def _loop(self, op: Literal["all", "any", "map"], node: syntax.Loop) -> Typed:
        over = self.check(node.over)
        if over.expr.sort.kind == "map":
            raise problem("rule", "`for` takes a list. Loop over a map's `keys(...)` or `values(...)`.", node.over.span)
        name = node.variable.text
        while name in _VARIABLES or name in self._bound:
            name += "_"
        outer, self._variables = self._variables, {**self._variables, node.variable.text: self._item(over, name)}
        self._bound.append(name)
        where, body = self.check(node.where).expr if node.where else None, self.check(node.body)
        self._bound.pop()
        self._variables = outer
        return Typed(rules.each(op, name, over.expr, body.expr, where), ir.Array(body.type))

    # Functions

    def _call(self, node: syntax.Call) -> Typed:
        if node.name in self._environment.predicates:
            return self._predicate(node)
        match node.name, node.arguments:
            case (("all" | "any") as op, (syntax.Loop() as loop,)):
                return Typed(self._loop(op, loop).expr)
            case (("all" | "any") as op, (argument,)):
                item = syntax.Name("item", node.span)
                return Typed(self._loop(op, syntax.Loop(item, item, argument, None, node.span)).expr)
            case "has", (argument,):
                read = self.check(argument).expr
                if isinstance(read, ir.Get) and not read.required and read.default is None:
                    return Typed(ir.Has(read))
                raise rules.SortError("`has` takes a field that is optional and has no default")
            case name, (text, source) if name in MATCHERS:
                return Typed(rules.matches(self.check(text).expr, pattern(source, MATCHERS[name])))
            case name, (syntax.Text() | syntax.Number() as written,) if name in READERS:
                return Typed(rules.const(values.spelled(written, name), ir.Sort(cast(Any, name))))
            case name, arguments if name in FUNCTIONS:
                operands = [self.check(argument) for argument in arguments]
                operands = [self._list(operands)] if name in ("min", "max") and len(operands) > 1 else operands
                made = rules.call(cast(ir.Op, name), *(operand.expr for operand in operands))
                keeps_items = name in ("values", "distinct", "sorted", "slice") and made.sort.kind == "list"
                return Typed(made, ir.Array(self._table.item(operands[0].type)) if keeps_items else ir.Unknown())
        takes = {
            **dict.fromkeys(("all", "any"), "a loop, such as `x > 0 for x in items`"),
            **dict.fromkeys(MATCHERS, "a string and a pattern"),
            **dict.fromkeys(READERS, "one constant"),
            "has": "one field",
        }
        if node.name in takes:
            raise rules.SortError(f"`{node.name}` takes {takes[node.name]}")
        known = [*takes, *FUNCTIONS, *self._environment.predicates]
        advice = f" Write `{_ELSEWHERE[node.name]}`." if node.name in _ELSEWHERE else suggestion(node.name, known)
        advice = advice or " If the host implements it, declare it, as in `predicate name(value: string)`."
        raise problem("unknown", f"There is no function `{node.name}`.{advice}", node.span)

    def _predicate(self, node: syntax.Call) -> Typed:
        declared = self._environment.predicates[node.name]
        if declared is None:
            raise rules.SortError(f"`{node.name}` is a predicate, which only a `requires` or `ensures` test can call")
        parameters = declared.parameters
        if len(parameters) != len(node.arguments):
            names = listed([f"`{parameter.name}`" for parameter in parameters] or ["nothing"], "and")
            raise rules.SortError(f"`{node.name}` takes {names}, but the number of arguments is {len(node.arguments)}")
        arguments: list[ir.Expr] = []
        needs = []
        for parameter, written in zip(parameters, node.arguments, strict=True):
            wanted = Typed(ir.Var("", self._table.sort(parameter.type, node.span)), parameter.type)
            given = self.check(written, wanted)
            if reason := misfit(given, wanted, parameter.name, self._table, written.span):
                raise problem("rule", f"`{node.name}` {reason}.", written.span)
            if given.expr.sort.nullable and not (wanted.expr.sort.nullable or wanted.expr.sort.kind == "any"):
                needs.append(len(arguments))
            arguments.append(given.expr)
        return Typed(ir.Predicate(node.name, tuple(arguments), needs=tuple(needs)))


def _alike(exprs: list[ir.Expr]) -> list[ir.Expr]:
    """Among decimals, a whole constant is a decimal too."""
    if not any(expr.sort.kind == "decimal" for expr in exprs):
        return exprs
    return [
        rules.const(e.value.text, DECIMAL) if isinstance(e, ir.Const) and e.sort.kind == "integer" else e for e in exprs
    ]
