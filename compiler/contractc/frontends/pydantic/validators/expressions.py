"""Evaluating Python expressions over translated values."""

import ast
import inspect
import operator
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from types import FunctionType, MethodDescriptorType, MethodType, ModuleType
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from contractc import ir
from contractc.frontends.pydantic.validators import operators
from contractc.frontends.pydantic.validators.constants import constant_attribute, is_namespace, require_constant
from contractc.frontends.pydantic.validators.conversions import (
    SETS,
    Loop,
    as_items,
    boolean,
    choose,
    collected,
    has_fixed_length,
    lift,
    listed,
    loop,
    truth,
)
from contractc.frontends.pydantic.validators.idioms import with_generators
from contractc.frontends.pydantic.validators.iteration import is_iterator, iterated, unpacked
from contractc.frontends.pydantic.validators.library import call_library, without_repeats
from contractc.frontends.pydantic.validators.logic import FALSE, TRUE
from contractc.frontends.pydantic.validators.members import builtin_attribute, call_method
from contractc.frontends.pydantic.validators.refusals import Trace
from contractc.frontends.pydantic.validators.sequences import OPEN, sliced
from contractc.frontends.pydantic.validators.source import Source, excerpt
from contractc.frontends.pydantic.validators.values import (
    Data,
    Items,
    Keyed,
    Known,
    Record,
    Text,
    Truthy,
    Unreadable,
    Untranslatable,
    Value,
    refuse,
)
from contractc.frontends.python.outline import is_standard
from contractc.rules import SortError, conjoin, disjoin, negate

Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp
Run = Callable[[FunctionType, list[Value], Mapping[str, Value], Trace], Value]

T = TypeVar("T")

_MOST_UNROLLED = 64
_DEEPEST_CASE = 70
_DISPLAYS: Mapping[type, type] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}


@dataclass
class Evaluator:
    """One call of one function."""

    source: Source
    trace: Trace
    run: Run
    """Translates a call of another Python function."""
    names: dict[str, Value] = field(default_factory=dict)

    @contextmanager
    def blaming(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        try:
            try:
                yield
            except (SortError, TypeError):  # Python would fail too, as on a set of lists.
                raise Untranslatable from None
        except Untranslatable as stop:
            if not stop.construct:
                stop.construct, stop.span = excerpt(node), self.source.span(node)
            raise

    def value(self, node: ast.expr) -> Value:
        def split(test: ir.Expr) -> Value:
            return self._branch(test, lambda: self.value(node), lambda: self.value(node))

        with self.blaming(node):
            value = self.by_cases(lambda: self._value(node), split)
        while isinstance(value, Unreadable) and value.cases:
            test, then, otherwise = value.cases
            if self.trace.rules_out(negate(test)):
                value = then
            elif self.trace.rules_out(test):
                value = otherwise
            else:
                self.trace.undecided.append(test)
                break
        return value

    def by_cases(self, read: Callable[[], T], split: Callable[[ir.Expr], T]) -> T:
        """Read some syntax. If that fails on an operand whose type varies, read it once for each case."""
        undecided, start, found = self.trace.undecided, len(self.trace.undecided), len(self.trace.refusals)
        try:
            return read()
        except Untranslatable as stop:
            if stop.construct or len(undecided) == start or len(self.trace.guards) > _DEEPEST_CASE:
                raise
            test = undecided[start]
        finally:
            del undecided[start:]
        del self.trace.refusals[found:]
        return split(test)

    def test(self, node: ast.expr) -> ir.Expr:
        """An expression's truth, which may translate where its value does not."""
        with self.blaming(node):
            match node:
                case ast.UnaryOp(op=ast.Not()):
                    return negate(self.test(node.operand))
                case ast.BoolOp(values=[first, *rest]):
                    head, is_and = self.test(first), isinstance(node.op, ast.And)
                    if not rest or head == (FALSE if is_and else TRUE):
                        return head
                    with self.trace.given(head if is_and else negate(head)):
                        tail = self.test(ast.copy_location(ast.BoolOp(node.op, rest), node))
                    return (conjoin if is_and else disjoin)(head, tail)
            return truth(self.value(node))

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant():
                return Known(node.value)
            case ast.Name(id=name) if name in self.names:
                return self.names[name]
            case ast.Name(id=name) if not self.source.is_local(name):
                value = self.source.constant(name, self.source.lookup(name))
                require_constant(self.trace.provenance.of_name(self.source.function, name))
                return Known(value)
            case ast.NamedExpr(target=ast.Name(id=name)) if name not in self.names:
                self.names[name] = self.value(node.value)
                return self.names[name]
            case ast.Attribute():
                return self.attribute(self.value(node.value), node.attr)
            case ast.Subscript(whole, ast.Slice(start, stop, step)):
                return sliced(self.value(whole), *(self.value(part) if part else OPEN for part in (start, stop, step)))
            case ast.Subscript():
                return operators.subscript(self.value(node.value), self.value(node.slice))
            case ast.List() | ast.Tuple() | ast.Set():
                return collected([(TRUE, self.value(item)) for item in node.elts], _DISPLAYS[type(node)])
            case ast.Dict() if all(node.keys):
                keys = map(self.constant, filter(None, node.keys))
                return _dictionary(dict(zip(keys, map(self.value, node.values), strict=True)))
            case ast.DictComp(key, ast.Name() | ast.Attribute(ast.Name()) as entry, clauses):
                self._comprehension(ast.copy_location(ast.ListComp(entry, clauses), node))
                return Keyed(lift(self._comprehension(ast.copy_location(ast.SetComp(key, clauses), node))))
            case ast.UnaryOp(op=ast.Not()):
                return boolean(self.test(node))
            case ast.UnaryOp(op=ast.USub()):
                number = self.value(node.operand)
                if isinstance(number, Known):
                    return operators.computed(operator.neg, number.value)
                return operators.signed("neg", number)
            case ast.BinOp():
                return operators.binary(node.op, self.value(node.left), self.value(node.right))
            case ast.Compare():
                return boolean(self._chain(self.value(node.left), node.ops, node.comparators))
            case ast.BoolOp():
                return self._first_decisive(isinstance(node.op, ast.And), node.values)
            case ast.IfExp():
                return self._branch(
                    self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse)
                )
            case ast.ListComp() | ast.SetComp():
                return self._comprehension(node)
            case ast.JoinedStr():
                return self._formatted(node)
            case ast.Call():
                return self._call(node)
        raise Untranslatable

    def constant(self, node: ast.expr) -> Any:
        value = self.value(node)
        if not isinstance(value, Known):
            raise refuse(value)
        return value.value

    def bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name) and target.id not in self.source.function.__code__.co_freevars:
            self.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for part, item in unpacked(value, target, self.source, self.trace):
                self.bind(part, item)
        else:
            raise Untranslatable

    def _branch(self, test: ir.Expr, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if test in (TRUE, FALSE):
            return then() if test == TRUE else otherwise()
        with self.trace.given(test):
            first = then()
        with self.trace.given(negate(test)):
            return choose(test, first, otherwise())

    def _first_decisive(self, is_and: bool, nodes: list[ast.expr]) -> Value:
        head = self.value(nodes[0])
        if len(nodes) == 1:
            return head
        test = truth(head)
        rest = partial(self._first_decisive, is_and, nodes[1:])
        return self._branch(test if is_and else negate(test), rest, lambda: head)

    def _chain(self, left: Value, ops: list[ast.cmpop], nodes: list[ast.expr]) -> ir.Expr:
        right = self.value(nodes[0])
        if any(isinstance(side, Data) and side.rough for side in (left, right)):
            raise Untranslatable("Python versions round a sum of floats differently, so compare it with a tolerance")
        test = operators.compare(ops[0], left, right)
        if len(ops) == 1 or test == FALSE:
            return test
        with self.trace.given(test):
            return conjoin(test, self._chain(right, ops[1:], nodes[1:]))

    def _formatted(self, node: ast.JoinedStr) -> Value:
        pieces = [self._piece(part) for part in node.values]
        if any(piece is None for piece in pieces):
            return Text(node, replace(self, names=dict(self.names)))
        text: Value = Known("")
        for index, piece in enumerate(filter(None, pieces)):
            text = operators.binary(ast.Add(), text, piece) if index else piece
        return text

    def _piece(self, node: ast.expr) -> Value | None:
        """Part of an f-string as a string; None if only a message can show it."""
        if not isinstance(node, ast.FormattedValue):
            return self.value(node)
        value = self.value(node.value)
        if node.conversion != -1 or node.format_spec:
            return None
        if isinstance(value, Known) and type(value.value) in (str, int):
            return Known(str(value.value))
        return value if isinstance(value, Data) and value.cls is str and not value.expr.sort.nullable else None

    def passes(self, items: Value, target: ast.expr, once: Callable[[Loop], Any], unrolled: Callable[[], Any]) -> Any:
        """Loop over a collection: as one pass for all its items, or else item by item."""
        name = target.id if isinstance(target, ast.Name) else ""
        if not has_fixed_length(items):
            return once(loop(items, name))
        count = len(as_items(items).entries)
        if isinstance(items, Known) and count > 3:
            names, found = dict(self.names), len(self.trace.refusals)
            try:
                return once(loop(Items(as_items(items).entries, list), name))
            except (Untranslatable, SortError):
                self.names = names
                del self.trace.refusals[found:]
        if count > _MOST_UNROLLED:
            raise Untranslatable("it has too many items")
        return unrolled()

    def _comprehension(self, node: Comprehension, quantifier: Literal["all", "any"] | None = None) -> Value:
        """With a quantifier, the result of `all` or `any` on it."""
        (clause, *nested), cls = node.generators, set if isinstance(node, ast.SetComp) else list
        if (nested and not quantifier) or any(isinstance(inner, ast.NamedExpr) for inner in ast.walk(node)):
            raise Untranslatable
        items = self.value(clause.iter)
        if isinstance(items, Data) and items.cls in SETS and cls is list and not quantifier:
            items = listed(items)
        inputs = (self.names.get(inner.id) for inner in ast.walk(node) if isinstance(inner, ast.Name))
        is_constant = isinstance(items, Known) and all(isinstance(value, Known | None) for value in inputs)

        def visit(item: Value) -> tuple[ir.Expr, Value]:
            self.bind(clause.target, item)
            kept = self.test(ast.copy_location(ast.BoolOp(ast.And(), clause.ifs), node)) if clause.ifs else TRUE
            with self.trace.given(kept):
                if kept == FALSE:
                    return kept, Known(None)
                if nested:
                    return kept, self._comprehension(ast.copy_location(type(node)(node.elt, nested), node), quantifier)
                return kept, boolean(self.test(node.elt)) if quantifier else self.value(node.elt)

        def once(each_item: Loop) -> Value:
            with self.trace.given(each_item):
                kept, element = visit(each_item.item)
            chosen = each_item.only(kept)
            return boolean(chosen.test(quantifier, truth(element))) if quantifier else chosen.gather(element, cls)

        def unrolled() -> Value:
            entries = []
            for present, item in as_items(items).entries:
                with self.trace.given(present):
                    kept, element = visit(item)
                entries.append((conjoin(present, kept), element))
            built = collected(entries, cls)
            return call_library(all if quantifier == "all" else any, [built], {}) if quantifier else built

        names, found = self.names, len(self.trace.refusals)
        self.names = dict(names)
        try:
            result: Value = unrolled() if is_constant else self.passes(items, clause.target, once, unrolled)
            if isinstance(node, ast.GeneratorExp) and len(self.trace.refusals) > found:
                raise Untranslatable("a generator may stop before a check in it has run")
        except (Untranslatable, SortError):
            del self.trace.refusals[found:]
            raise
        finally:
            self.names = names
        return result

    def attribute(self, owner: Value, name: str) -> Value:
        match owner:
            case Record(is_dict=False) if name in owner.members:
                return owner.members[name]()
            case Data(fields=fields, cls=cls) if fields is not None and cls not in (dict, tuple, None):
                if name in fields:
                    return fields[name](owner.expr)
                member = inspect.getattr_static(cls, name, None)
                if hasattr(BaseModel, name) and member is inspect.getattr_static(BaseModel, name, None):
                    raise Untranslatable
                if isinstance(member, property) and member.fget:
                    return self.call(member.fget, [owner], {})
                if isinstance(member, FunctionType):
                    return Known(_Method(member, owner))
                if name in getattr(cls, "__class_vars__", ()) or isinstance(member, classmethod | staticmethod):
                    return self.attribute(Known(cls), name)
            case Data():
                return builtin_attribute(owner, name)
            case Known():
                if isinstance(owner.value, ModuleType | type):
                    require_constant(self.trace.provenance.of_attribute(owner.value, name))
                return constant_attribute(owner.value, name, self.source)
        raise refuse(owner)

    def _call(self, node: ast.Call) -> Value:
        callee: Callable[[list[Value], Mapping[str, Value]], Value]
        function: Value | None = None
        node = with_generators(node, self.constant)
        if isinstance(node.func, ast.Attribute):
            owner = self.value(node.func.value)
            is_space = isinstance(owner, Known) and is_namespace(owner.value, node.func.attr)
            if is_space or (isinstance(owner, Data) and owner.fields is not None and owner.cls not in (dict, tuple)):
                function = self.attribute(owner, node.func.attr)
            callee = partial(call_method, owner, node.func.attr)
        else:
            function = self.value(node.func)
        if function is not None:
            if not isinstance(function, Known):
                raise refuse(function)
            make = partial(iterated, node, self.source, self.trace) if is_iterator(function.value) else self.call
            callee = partial(make, function.value)
            match node:
                case ast.Call(args=[ast.GeneratorExp() as inner, default]) if function.value is next:
                    found = self._comprehension(inner)
                    return choose(truth(found), operators.subscript(found, Known(0)), self.value(default))
                case ast.Call(args=[ast.GeneratorExp() | ast.ListComp() as inner]) if (
                    function.value is all or function.value is any
                ):
                    return self._comprehension(inner, "all" if function.value is all else "any")
                case ast.Call(args=[ast.Call(ast.Attribute(ast.Name() as maker, "fromkeys"), [items], [])]) if (
                    function.value is list and self.constant(maker) is dict
                ):
                    return without_repeats(self.value(items))
        # A generator can be read only once, so it must go straight to a builtin.
        is_builtin = function is None or getattr(function.value, "__module__", "") in ("builtins", "collections")
        args = []
        for arg in node.args:
            with self.blaming(arg):
                args.append(
                    self._comprehension(arg) if is_builtin and isinstance(arg, ast.GeneratorExp) else self.value(arg)
                )
        if not all(keyword.arg for keyword in node.keywords):
            raise Untranslatable
        return callee(args, {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords})

    def call(self, function: Any, args: list[Value], keywords: Mapping[str, Value]) -> Value:
        match args:
            case [owner, Known(str(name)), *default] if function is getattr and len(default) < 2:
                is_union = isinstance(owner, Data) and owner.cls is Truthy  # Some of whose members may lack it.
                if default and (is_union or operators.is_none(owner) != FALSE):
                    raise Untranslatable
                return self.attribute(owner, name)
        return call_any(function, args, keywords, self.trace, self.run)


def _dictionary(entries: Mapping[Any, Value]) -> Value:
    constants = {key: entry.value for key, entry in entries.items() if isinstance(entry, Known)}
    if len(constants) == len(entries):
        return operators.computed(dict, constants)
    return Record({key: partial(entries.__getitem__, key) for key in entries}, is_dict=True)


@dataclass(frozen=True)
class _Method:
    function: FunctionType
    owner: Data


def call_any(function: Any, args: list[Value], keywords: Mapping[str, Value], trace: Trace, run: Run) -> Value:
    match function:
        case partial():
            for argument in (*range(len(function.args)), *function.keywords):
                require_constant(trace.provenance.of_partial(function, argument))
            fixed = {name: Known(value) for name, value in function.keywords.items()}
            return call_any(function.func, [*map(Known, function.args), *args], {**fixed, **keywords}, trace, run)
        case MethodType():
            if not isinstance(function.__self__, type):
                require_constant(trace.provenance.of_object(function.__self__))
            return call_any(function.__func__, [Known(function.__self__), *args], keywords, trace, run)
        case _Method():
            return run(function.function, [function.owner, *args], keywords, trace)
        case MethodDescriptorType() if function.__objclass__ is str and args:
            return call_method(args[0], function.__name__, args[1:], keywords)
        case FunctionType() if function is typing.cast and len(args) == 2:
            return args[1]
        case FunctionType() if not is_standard(function):
            return run(function, args, keywords, trace)
    return call_library(function, args, keywords)
