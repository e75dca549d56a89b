"""A function of the rule language as a private function of the module."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from contractc.api import functions, ir, layout
from contractc_emitters.python_printer import kinds
from contractc_emitters.python_printer.blocks import Body, ends, without_blocks
from contractc_emitters.python_printer.module import Module
from contractc_emitters.python_printer.operations import Operations
from contractc_emitters.python_printer.syntax import INDENT, Binding, Doc, call, fit, function, literal, string, unused

_PLAIN = {"boolean": "bool", "integer": "int", "string": "str"}
_ANNOTATIONS = _PLAIN | {"number": "float", "list": "list[Any]", "map": "dict[str, Any]", "set": "set[Any]"}
_AUGMENTED = {"add": "+=", "sub": "-=", "mul": "*="}
_IN_PLACE = {"append": "append", "concat": "extend", "merge": "update"}
_OPPOSITES = {"eq": "ne", "ne": "eq"}


def expressions(scope: Module, variables: dict[str, str], predicates: Mapping[str, str] | None = None) -> Operations:
    return Operations(scope, variables, predicates or {}, scope=scope, define=define)


def define(scope: Module, source: ir.Function) -> str:
    """The function's name in the module, where it is declared once."""
    stem = unused(f"_{source.name.strip('_') or 'function'}")
    return scope.function(source, stem, lambda name: _Function(scope, source).text(name))


class _Function:
    def __init__(self, scope: Module, source: ir.Function) -> None:
        self._scope = scope
        self._source = source
        self._in_place = functions.updated_in_place(source)
        self._declared = {parameter.name for parameter in source.parameters}
        self._items: dict[str, ir.Sort] = {}
        """The sorts of the loop variables so far, by their Python names."""
        self._lines: list[str] = []

    def text(self, name: str) -> str:
        source, body = self._source, without_blocks(self._source.body)
        names = expressions(self._scope, {})
        for variable in dict.fromkeys([*(parameter.name for parameter in source.parameters), *_assigned(body)]):
            names = names.binding(variable)
        self._suite(body, names, 1)
        parameters = [f"{names.variables[one.name]}: {self._annotation(one.sort)}" for one in source.parameters]
        # To a type checker, most results come from values of unknown type.
        results = [one.value for one in ir.statements(body) if isinstance(one, ir.Return)]
        is_plain = source.sort.kind in _PLAIN and all(isinstance(result, ir.Const) for result in results)
        result = self._annotation(source.sort) if is_plain else self._scope.typing("Any")
        return function(name, parameters, result, self._lines, self._scope.width)

    def _annotation(self, sort: ir.Sort) -> str:
        text = "Any" if sort.nullable else _ANNOTATIONS.get(sort.kind, "Any")
        if "Any" in text:
            self._scope.typing("Any")
        return text

    def _line(self, level: int, *parts: Doc) -> None:
        self._lines.append(fit(list(parts), self._scope.width, level))

    def _suite(self, body: Body, names: Operations, level: int) -> Operations:
        """Prints statements, and gives what is known after them."""
        if not body:
            self._lines.append(f"{INDENT * level}pass")
        for statement in body:
            match statement:
                case ir.Assign(target, value):
                    self._line(level, self._assignment(statement, names))
                    kind = kinds.kinds_of(value, names.known)
                    names = replace(names, known={**kinds.forget(names.known, [target.name]), target: kind})
                case ir.If():
                    names = self._if(statement, names, level)
                case ir.For():
                    names = self._for(statement, names, level)
                case ir.Return():
                    self._line(level, "return ", names.value(statement.value).statement)
                case ir.Refuse():
                    self._line(level, "raise ", self._refusal(statement, names))
                case ir.Jump():
                    self._line(level, statement.how)
        return names

    def _assignment(self, statement: ir.Assign, names: Operations) -> Doc:
        target, value = statement.target, statement.value
        name = names.variables[target.name]
        if target.name not in self._declared:
            self._declared.add(target.name)
            is_plain = target.sort.kind in _PLAIN and not target.sort.nullable
            return [name, "" if is_plain else f": {self._annotation(target.sort)}", " = ", names.value(value).statement]
        if isinstance(value, ir.Call) and functions.is_update(statement) and target.name in self._in_place:
            return _update(name, value, names)
        match value:
            case ir.Call(op=op, args=[left, right]) if op in _AUGMENTED and left == target:
                if value.sort.kind in _ANNOTATIONS:
                    return [name, f" {_AUGMENTED[op]} ", names.needed(right).statement]
        return [name, " = ", names.value(value).statement]

    def _if(self, statement: ir.If, names: Operations, level: int) -> Operations:
        ways: list[kinds.Known] = []
        word, rest = "if", tuple[ir.Statement, ...]([statement])
        while len(rest) == 1 and isinstance(branch := rest[0], ir.If):
            test, then, rest = branch.test, branch.then, branch.otherwise
            if rest and not then:
                test, then, rest = _opposite(test), rest, ()
            self._line(level, f"{word} ", names.condition(test).statement, ":")
            after = self._suite(then, names.after(test), level + 1)
            ways += [] if ends(then) else [after.known]
            word, names = "elif", names.after(test, False)
        if rest:
            self._line(level, "else:")
            names = self._suite(rest, names, level + 1)
        return replace(names, known=kinds.common(ways + ([] if ends(rest) else [names.known])))

    def _for(self, loop: ir.For, names: Operations, level: int) -> Operations:
        items = names.items(loop.over)
        names = replace(names, known=kinds.forget(names.known, {loop.item.name, *_assigned(loop.body)}))
        # A type checker lets a name have one type in a function.
        others = {f" {name}": name for name, sort in self._items.items() if sort != loop.item.sort}
        inner = replace(names, variables={**names.variables, **others}).binding(loop.item.name)
        name = inner.variables[loop.item.name]
        if name not in self._items and loop.item.sort.nullable and _shows_items(loop.over):
            self._line(level, f"{name}: {self._scope.typing('Any')}")
        self._items[name] = loop.item.sort
        self._line(level, f"for {name} in ", items, ":")
        self._suite(loop.body, inner, level + 1)
        return names

    def _refusal(self, refusal: ir.Refuse, names: Operations) -> Doc:
        holes = [part for part in refusal.message if not isinstance(part, str)]
        parts: list[Doc]
        if holes and all(_is_written_plainly(hole, names) for hole in holes):
            pieces = (
                part.replace("{", "{{").replace("}", "}}")
                if isinstance(part, str)
                else f"{{{layout.flat(names.value(part).doc)}}}"
                for part in refusal.message
            )
            parts = ["f" + string("".join(pieces))]
        else:
            parts = [_part(part, names) for part in refusal.message]
        code, at = refusal.code and string(refusal.code), literal(refusal.at) if refusal.at else None
        return call(self._scope.helper("Refusal"), *parts, code=code, at=at)


def _assigned(body: Iterable[ir.Statement]) -> list[str]:
    return [statement.target.name for statement in ir.statements(body) if isinstance(statement, ir.Assign)]


def _update(name: str, change: ir.Call, names: Operations) -> Doc:
    match change.op, change.args[1:]:
        case "put", [key, item]:
            return [name, "[", names.needed(key).alone, "] = ", names.value(item).statement]
        case "remove", [key]:
            return call(f"{name}.pop", names.needed(key).alone, "None")
        case "insert", [item]:
            return call(f"{name}.add", names.member(item).alone)
    operand = names.value if change.op == "append" else names.needed
    return call(f"{name}.{_IN_PLACE[change.op]}", operand(change.args[1]).alone)


def _opposite(test: ir.Expr) -> ir.Expr:
    match test:
        case ir.Call(op="not", args=[inner]):
            return inner
        case ir.Call(op=op) if op in _OPPOSITES:
            return replace(test, op=_OPPOSITES[op])
    return ir.Call("not", (test,), ir.Sort("boolean"))


def _shows_items(items: ir.Expr) -> bool:
    return isinstance(items, ir.Const | ir.Each) or getattr(items, "op", "") in ("list", "append", "concat", "if")


def _is_written_plainly(hole: ir.Expr, names: Operations) -> bool:
    """Whether it is a variable that an f-string shows as a message should."""
    variable = kinds.uncast(hole)
    is_bare = isinstance(variable, ir.Var) and names.value(hole) == names.value(variable)
    return is_bare and kinds.kinds_of(hole, names.known) <= {"str", "int"}


def _part(part: str | ir.Expr, names: Operations) -> Doc:
    if isinstance(part, str):
        return string(part)
    code = names.value(part)
    if isinstance(part, ir.Var | ir.Const):
        return code.within(Binding.OR)
    return ["lambda: ", code._replace(hugged=None).statement]
