"""One transform for each kind of Python expression."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from contractc import ir
from contractc.provenance.scopes import dotted
from contractc.pyeval import objects, subscripts, types
from contractc.pyeval.calls import REST, unknown_call
from contractc.pyeval.frames import Frame, bound_names
from contractc.pyeval.loops import iterate, require_iterable
from contractc.pyeval.memory import cases, class_of, constant_slice, contents, held_by, lift, new
from contractc.pyeval.mutation import update
from contractc.pyeval.primitives import formatting, mappings, operators, sequences
from contractc.pyeval.primitives.comparisons import contains, equal, identical, order, truth
from contractc.pyeval.primitives.containers import append
from contractc.pyeval.scopes import Scope
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    NONE,
    Bound,
    Closure,
    Constant,
    Entries,
    Items,
    Stream,
    Symbolic,
    Value,
    Visit,
    boolean,
    fixed_items,
    is_mark,
    is_opaque,
    leaves,
    tuple_of,
)
from contractc.rules import SortError, negate
from contractc.rules.logic import FALSE, TRUE

OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod",
    ast.Pow: "pow", ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor", ast.LShift: "lshift", ast.RShift: "rshift",
    ast.MatMult: "matmul",
}  # fmt: skip
_ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


class Expressions(Scope):
    _for_effect: ast.expr | None = None
    """The last expression that was a statement of its own."""

    def value(self, node: ast.expr) -> Value:
        self.m.spend()
        transform: Callable[[Any], Value] | None = getattr(self, f"_{type(node).__name__.lower()}", None)
        if transform is None:
            self.blame(node)
            raise Unsupported
        return transform(node)

    def test(self, node: ast.expr) -> ir.Expr:
        """The truth of an expression whose value is not needed."""
        match node:
            case ast.BoolOp(op, [first, *rest]):
                is_and, result = isinstance(op, ast.And), self.test(first)
                for part in rest:
                    goes_on = result if is_and else negate(result)
                    result = self.m.test(goes_on, partial(self.test, part), lambda: FALSE if is_and else TRUE)
                return result
            case ast.UnaryOp(ast.Not(), operand):
                return negate(self.test(operand))
        value = self.value(node)
        self.blame(node)
        return truth(self.m, value)

    def or_unknown(self, node: ast.AST, path: Callable[[], Value], *operands: Value, may_raise: bool = True) -> Value:
        """An operation on values that are already at hand. One that cannot be translated gives an unknown value."""
        self.blame(node)
        with self.m.checkpoint() as undo:
            try:
                if self.m.catches_crashes and (hidden := [x for one in operands for x in leaves(one) if is_opaque(x)]):
                    self.m.may_raise(self.m.reason_of(*hidden))
                return path()
            except (Unsupported, SortError) as cause:
                undo()
                self.blame(node)
                why = getattr(cause, "why", "")
                inherited = None if why else self.m.reason_of(*operands)
                reason = inherited or self.m.reason(why)
                if may_raise or self.m.catches_crashes:
                    self.m.may_raise(reason)
                return self.m.unknown(reason)

    # Names

    def _constant(self, node: ast.Constant) -> Value:
        return Constant(node.value)

    def _namedexpr(self, node: ast.NamedExpr) -> Value:
        self.assign_name(node.target.id, self.value(node.value))
        return self._name(node.target)

    def _attribute(self, node: ast.Attribute) -> Value:
        owner = self.value(node.value)
        root, names = node.value, [self.mangle(node.attr)]
        while isinstance(root, ast.Attribute):
            names.insert(0, root.attr)
            root = root.value
        if is_opaque(owner) and isinstance(root, ast.Name) and not self.frame.slot(root.id):
            with suppress(AttributeError):  # The config may allow one attribute of an object that is no constant.
                if isinstance(found := self._name(root, *names), Constant) and not callable(found.value):
                    return found
        return self.or_unknown(node, lambda: self.m.attribute(owner, names[-1]), owner)

    # Operators

    def _boolop(self, node: ast.BoolOp) -> Value:
        is_and = isinstance(node.op, ast.And)

        def from_part(at: int) -> Value:
            value = self.value(node.values[at])
            if at == len(node.values) - 1:
                return value
            value = self.m.bind(value)
            self.blame(node)
            holds = truth(self.m, value)
            is_boolean = isinstance(value, Symbolic) and value.type == types.BOOL
            result = Constant(not is_and) if is_boolean else value
            return self.m.branch(holds if is_and else negate(holds), lambda: from_part(at + 1), lambda: result)

        return from_part(0)

    def _ifexp(self, node: ast.IfExp) -> Value:
        return self.m.branch(self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return boolean(negate(self.test(node.operand)))
        operand = self.value(node.operand)
        name = {ast.USub: "neg", ast.UAdd: "pos"}.get(type(node.op))

        def apply() -> Value:
            if name is None:
                raise Unsupported
            return operators.unary(self.m, name, operand)

        return self.or_unknown(node, apply, operand, may_raise=False)

    def _binop(self, node: ast.BinOp) -> Value:
        left, right = self.m.bind(self.value(node.left)), self.value(node.right)
        return self.binary(node, node.op, left, right)

    def binary(self, node: ast.AST, op: ast.operator, left: Value, right: Value) -> Value:
        may_raise = isinstance(op, ast.Mod | ast.LShift | ast.RShift) and class_of(left) not in (float, Decimal)
        apply = partial(operators.binary, self.m, OPERATORS[type(op)], left, right)
        return self.or_unknown(node, apply, left, right, may_raise=may_raise)

    def _compare(self, node: ast.Compare) -> Value:
        def from_part(left: Value, at: int) -> ir.Expr:
            op, right, is_last = node.ops[at], self.value(node.comparators[at]), at == len(node.ops) - 1
            right = right if is_last else self.m.bind(right)
            answer = self.or_unknown(
                node, lambda: boolean(self._comparison(op, left, right)), left, right, may_raise=False
            )
            holds = truth(self.m, answer)
            return holds if is_last else self.m.test(holds, lambda: from_part(right, at + 1), lambda: FALSE)

        return boolean(from_part(self.value(node.left), 0))

    def _comparison(self, op: ast.cmpop, left: Value, right: Value) -> ir.Expr:
        match op:
            case ast.Eq() | ast.NotEq():
                test = equal(self.m, left, right)
            case ast.Is() | ast.IsNot():
                test = identical(self.m, left, right)
            case ast.In() | ast.NotIn():
                test = contains(self.m, right, self.m.bind(left))
            case _:
                return order(self.m, _ORDERS[type(op)], left, right)
        return negate(test) if isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn) else test

    def _subscript(self, node: ast.Subscript) -> Value:
        whole = self.value(node.value)
        if not isinstance(node.slice, ast.Slice):
            key = self.value(node.slice)
            return self.or_unknown(node, lambda: subscripts.subscript(self.m, whole, key), whole, key, may_raise=False)
        bounds = (node.slice.lower, node.slice.upper, node.slice.step)
        start, stop, step = (self.value(bound) if bound else NONE for bound in bounds)

        def part(held: Value) -> Value:
            fixed = constant_slice(self.m, start, stop, step)
            if fixed and isinstance(held, Constant) and isinstance(held.value, str | bytes):
                return Constant(held.value[fixed])
            if not hasattr(class_of(held) or list, "__getitem__") or class_of(held) is dict:
                raise Crash

            def between(low: Value, high: Value) -> Value:
                return sequences.slice_of(self.m, lift(held), low, high, step)

            return cases(self.m, start, lambda low: cases(self.m, stop, partial(between, low)))

        return self.or_unknown(node, lambda: contents(self.m, whole, part), whole, may_raise=False)

    # Displays

    def _joinedstr(self, node: ast.JoinedStr) -> Value:
        return formatting.concatenate(self.m, *map(self.value, node.values))

    def _formattedvalue(self, node: ast.FormattedValue) -> Value:
        value, spec = self.value(node.value), self.value(node.format_spec) if node.format_spec else Constant("")
        conversion = chr(node.conversion) if node.conversion > 0 else "s"
        form = spec.value if isinstance(spec, Constant) else formatting.UNKNOWN_SPEC
        written = self.or_unknown(
            node, lambda: formatting.format_value(self.m, value, conversion, form), value, may_raise=False
        )
        return self.m.unknown("", types.STR) if is_opaque(written) else written

    def _sequence(self, nodes: Sequence[ast.expr], cls: type) -> Value:
        mutable = list if cls is tuple else cls

        def extend(ours: Value, more: Value) -> Value:
            return cases(self.m, more, partial(sequences.concat, self.m, ours))

        held: Value = Items(mutable)
        for node in nodes:
            if isinstance(node, ast.Starred):
                add = partial(extend, more=sequences.collect(self.m, self.value(node.value), mutable))
            else:
                add = partial(append, self.m, item=self.value(node))
            held = cases(self.m, held, add)
        return new(self.m, sequences.collect(self.m, held, tuple) if cls is tuple else held)

    def _list(self, node: ast.List) -> Value:
        return self._sequence(node.elts, list)

    def _tuple(self, node: ast.Tuple) -> Value:
        return self._sequence(node.elts, tuple)

    def _set(self, node: ast.Set) -> Value:
        return self._sequence(node.elts, set)

    def _dict(self, node: ast.Dict) -> Value:
        def merge(more: Value, ours: Value) -> Value:
            return contents(self.m, more, partial(mappings.merge_dicts, self.m, ours))

        result = new(self.m, Entries({}))
        for key, item in zip(node.keys, node.values, strict=True):
            if key:
                mappings.set_item(self.m, result, self.value(key), self.value(item))
            else:
                update(self.m, result, partial(merge, self.value(item)))
        return result

    # Comprehensions

    def _stream(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, *results: ast.expr) -> Stream:
        self.frame.is_captured = True
        names = bound_names(*(clause.target for clause in node.generators))
        frame = Frame(self.frame.function, names, self.frame, self.frame.first, is_foreign=self.frame.is_foreign)
        inner = type(self)(self.m, frame)
        first = self.value(node.generators[0].iter)
        if isinstance(node, ast.GeneratorExp):
            require_iterable(self.m, first)

        def from_clause(at: int, visit: Visit) -> None:
            if at == len(node.generators):
                values = list(map(inner.value, results))
                visit(values[0] if len(values) == 1 else tuple_of(*values))
                return
            clause = node.generators[at]

            def one(item: Value) -> None:
                inner.assign(clause.target, item)
                passes = inner.test(ast.BoolOp(ast.And(), clause.ifs)) if clause.ifs else TRUE
                self.m.branch(passes, lambda: from_clause(at + 1, visit))

            items = inner.value(clause.iter) if at else first
            self.blame(node)
            iterate(self.m, items, one, getattr(clause.target, "id", "_item"))

        def each(visit: Visit) -> None:
            from_clause(0, visit)
            for name in names:
                self.m.state.slots.pop((inner.frame, name), None)

        return Stream(each, next(self.m.ids))

    def _generatorexp(self, node: ast.GeneratorExp) -> Value:
        return self._stream(node, node.elt)

    def _listcomp(self, node: ast.ListComp) -> Value:
        return new(self.m, sequences.collect(self.m, self._stream(node, node.elt), list))

    def _setcomp(self, node: ast.SetComp) -> Value:
        return new(self.m, sequences.collect(self.m, self._stream(node, node.elt), set))

    def _dictcomp(self, node: ast.DictComp) -> Value:
        result = new(self.m, Entries({}))

        def add(pair: Value) -> None:
            mappings.set_item(self.m, result, *fixed_items(pair) or ())

        iterate(self.m, self._stream(node, node.key, node.value), add)
        return result

    # Functions

    def _lambda(self, node: ast.Lambda | ast.FunctionDef) -> Value:
        self.frame.is_captured = True
        taken = node.args
        positional = zip(reversed(taken.posonlyargs + taken.args), reversed(taken.defaults), strict=False)
        pairs = (*positional, *zip(taken.kwonlyargs, taken.kw_defaults, strict=True))
        return Closure(node, self.frame, {arg.arg: self.m.bind(self.value(given)) for arg, given in pairs if given})

    def _yield(self, node: ast.Yield) -> Value:
        assert self.frame.on_yield
        self.frame.on_yield(self.value(node.value) if node.value else NONE)
        return NONE

    def _yieldfrom(self, node: ast.YieldFrom) -> Value:
        assert self.frame.on_yield
        iterate(self.m, self.value(node.value), self.frame.on_yield)
        return NONE

    def _call(self, node: ast.Call) -> Value:
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super"), given), name):
                callee = self.or_unknown(node, lambda: self._super(given, name))
            case ast.Attribute(receiver, name):
                owner = self.value(receiver)
                callee = self._method(node, owner, self.mangle(name))
            case _:
                callee = self.value(node.func)
        args: list[Value] = []
        for arg in node.args:
            if isinstance(arg, ast.Starred):
                spread = sequences.collect(self.m, self.value(arg.value), tuple)
                if not isinstance(spread, Items) or spread.values is None:
                    self.blame(node)
                    return unknown_call(self.m, "the number of its arguments is not known", callee, *args, spread)
                args += spread.values
            else:
                args.append(self.m.bind(self.value(arg)))
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            if keyword.arg:
                keywords[keyword.arg] = self.m.bind(self.value(keyword.value))
            else:
                keywords |= self._spread(keyword.value)
        self.blame(node)
        names, function = dotted(node.func), callee.function if isinstance(callee, Bound) else callee
        is_given_nothing = bool(names) and not (args or keywords or self.frame.slot(names[0]))
        if is_given_nothing and node is not self._for_effect and not callable(function) and is_opaque(function):
            return self.m.unknown(self.m.reason_of(function))  # Whatever `new_id()` does, the input has no part in it.
        return self.m.call(callee, args, keywords)

    def _method(self, node: ast.Call, owner: Value, name: str) -> Value:
        def one(case: Value) -> Value:
            if is_opaque(case):
                return Bound(self.m.unknown(self.m.reason_of(case)))
            return self.or_unknown(node, lambda: self.m.attribute(case, name), case, may_raise=False)

        return cases(self.m, owner, one)

    def _spread(self, node: ast.expr) -> dict[str, Value]:
        value = self.value(node)
        held = lift(held_by(self.m, value))
        if not isinstance(held, Entries) or held.base:
            return {REST: value}
        may_lack_keys = any(is_mark(leaf) for item in held.entries.values() for leaf in leaves(item))
        return {REST: value} if may_lack_keys else {str(key): item for key, item in held.entries.items()}

    def _super(self, given: Sequence[ast.expr], name: str) -> Value:
        start = self.value(given[0]) if given else self._name(ast.Name("__class__"))
        first = self.value(given[1]) if given else self.frame.first
        if not (isinstance(start, Constant) and first):
            raise Unsupported

        def one(case: Value) -> Value:
            cls = case.value if isinstance(case, Constant) and isinstance(case.value, type) else class_of(case)
            if cls is None or start.value not in cls.__mro__:
                raise Unsupported
            found = objects.class_attribute(self.m, case, cls, name, start.value)
            return Bound(found.function) if name == "__new__" and isinstance(found, Bound) else found

        return cases(self.m, first, one)

    # Targets

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self.assign_name(target.id, value)
            case ast.Attribute():
                owner = self.value(target.value)
                self.blame(target)
                objects.set_attribute(self.m, owner, self.mangle(target.attr), value)
            case ast.Subscript() if not isinstance(target.slice, ast.Slice):
                whole, key = self.value(target.value), self.value(target.slice)
                self.blame(target)
                subscripts.set_item(self.m, whole, key, value)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                starred = next((at for at, part in enumerate(parts) if isinstance(part, ast.Starred)), None)

                def each(values: list[Value]) -> None:
                    names = (getattr(part, "id", "_") for part in parts)
                    bound = list(map(self.m.bind, values, names))
                    for part, one in zip(parts, bound, strict=True):
                        self.assign(part.value if isinstance(part, ast.Starred) else part, one)

                self.blame(target)
                sequences.unpack(self.m, value, len(parts), starred, each)
            case _:
                raise Unsupported
