"""Python source as nested scopes: what binds each name, and under which conditions."""

import ast
import builtins
import inspect
import linecache
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from contractc import ir
from contractc.text import python_tree

ABSENT: Any = object()
Definition = ast.FunctionDef | ast.AsyncFunctionDef
Function = Definition | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Guards = tuple[ast.AST, ...]
"""The code that decides whether a statement runs."""


class Import(NamedTuple):
    module: str
    path: tuple[str, ...] = ()


class Binding(NamedTuple):
    value: ast.AST | Import
    """An expression, a `def`, a `class` or a parameter."""
    line: int
    guards: Guards = ()
    is_whole: bool = True
    """False where the name takes only a part of the value, as in unpacking or a loop."""


class Scope:
    """A module, class, function or comprehension."""

    def __init__(self, node: ast.AST, parent: "Scope | None", names: dict[str, Any], file: str) -> None:
        self.node, self.parent, self.names, self.file = node, parent, names, file
        self.is_class = isinstance(node, ast.ClassDef)
        self._children: dict[ast.AST, Scope] = {}

    @property
    def module(self) -> "Scope":
        return self.parent.module if self.parent else self

    def unlink(self) -> None:
        """Undo the cycles among scopes, since the garbage collector is off during a compilation."""
        while self._children:
            self._children.popitem()[1].unlink()

    def child(self, node: ast.AST) -> "Scope":
        if node not in self._children:
            self._children[node] = Scope(node, self, self.names, self.file)
        return self._children[node]

    def span(self, node: ast.AST) -> ir.Span:
        return ir.Span(self.file, getattr(node, "lineno", 1), getattr(node, "col_offset", 0) + 1)

    @cached_property
    def path(self) -> tuple[str, ...]:
        """The names of the classes and functions that lead here."""
        return (*self.parent.path, getattr(self.node, "name", "<lambda>")) if self.parent else ()

    @cached_property
    def has_walrus(self) -> bool:
        """Whether the file may have one, which is a reason to walk every expression."""
        linecache.checkcache(self.file)
        return any(":=" in line for line in linecache.getlines(self.file))

    @property
    def function(self) -> "Scope | None":
        """The nearest that runs when it is called, rather than on import."""
        return self if isinstance(self.node, Function) else self.parent and self.parent.function

    @cached_property
    def statements(self) -> list[tuple[ast.stmt, Guards]]:
        body = getattr(self.node, "body", None)
        return list(_statements(body, ())) if isinstance(body, list) else []

    @cached_property
    def outer_names(self) -> dict[str, bool]:
        """Those declared `global` (true) or `nonlocal`."""
        declared = (each for each, _ in self.statements if isinstance(each, ast.Global | ast.Nonlocal))
        return {name: isinstance(each, ast.Global) for each in declared for name in each.names}

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        """A star import is under `*`."""
        found: dict[str, list[Binding]] = {}
        for name, binding in self._bindings():
            found.setdefault(name, []).append(binding)
        return found

    @cached_property
    def annotations(self) -> dict[str, ast.expr]:
        annotated = (each for each, _ in self.statements if isinstance(each, ast.AnnAssign))
        return {each.target.id: each.annotation for each in annotated if isinstance(each.target, ast.Name)}

    def _bindings(self) -> Iterator[tuple[str, Binding]]:
        if isinstance(self.node, Function):
            yield from ((each.arg, Binding(each, each.lineno)) for each in parameters(self.node))
            for each in ast.walk(self.node) if self.module.has_walrus else ():
                if isinstance(each, ast.NamedExpr):
                    yield each.target.id, Binding(each.value, each.lineno)
        for loop in self.node.generators if isinstance(self.node, Comprehension) else ():
            yield from _assigned(loop.target, loop.iter, tuple(loop.ifs), is_whole=False)
        for statement, guards in self.statements:
            yield from _bound_by(statement, guards, self.names.get("__package__"))

    def owner(self, name: str, line: int = sys.maxsize) -> "Scope":
        """The scope whose variable a name is. A class's own counts only below the line that binds it."""
        if self.is_class and any(each.line < line for each in self.bindings.get(name, ())):
            return self
        scope = self
        while scope.parent:
            if not scope.is_class and name in scope.outer_names:
                if scope.outer_names[name]:
                    return self.module
            elif not scope.is_class and name in scope.bindings:
                break
            scope = scope.parent
        return scope

    def value(self, name: str) -> Any:
        """What one of its own variables holds now. A function's are gone, apart from its imports."""
        if self.parent is None:
            return self.names.get(name, vars(builtins).get(name, ABSENT))
        if self.is_class:
            return vars(self.cls).get(name, ABSENT) if self.cls else ABSENT
        match self.bindings.get(name):
            case [Binding(Import(module, path))]:
                return member(sys.modules.get(module, ABSENT), path)
        return ABSENT

    @cached_property
    def cls(self) -> type | None:
        """The class that this one made, if it can be reached by name."""
        found = self.parent.value(self.path[-1]) if self.parent and self.is_class else None
        return found if isinstance(found, type) else None

    def live(self, node: ast.AST) -> Any:
        """What a dotted name means now, found without running any code."""
        if not (names := dotted(node)):
            return ABSENT
        return member(self.owner(names[0], getattr(node, "lineno", 0)).value(names[0]), names[1:])


class Sources:
    """The syntax trees of modules. Each has one `Scope` for as long as it is kept."""

    def __init__(self) -> None:
        self._trees: dict[str, ast.Module | None] = {}
        self._modules: dict[int, Scope | None] = {}
        self._functions: dict[Scope, dict[int, list[Scope]]] = {}
        self._lambdas: dict[Scope, dict[object, list[Scope]]] = {}
        self._classes: dict[type, list[Scope]] = {}

    def forget(self) -> None:
        for module in filter(None, self._modules.values()):
            module.unlink()
        for known in (self._trees, self._modules, self._functions, self._lambdas, self._classes):
            known.clear()

    def tree(self, file: str) -> ast.Module | None:
        if file not in self._trees:
            self._trees[file] = _parsed(file)
        return self._trees[file]

    def peek(self, module: str) -> Scope | None:
        """As `named`, but a tree that is not kept yet lasts only as long as the result, unless that goes to `keep`."""
        names = getattr(sys.modules.get(module), "__dict__", {})
        file = names.get("__file__")
        if not isinstance(file, str) or file in self._trees:
            return self.named(module)
        return Scope(tree, None, names, file) if (tree := _parsed(file)) else None

    def keep(self, module: Scope) -> None:
        assert isinstance(module.node, ast.Module)
        self._trees[module.file], self._modules[id(module.names)] = module.node, module

    def module(self, names: dict[str, Any]) -> Scope | None:
        """The scope of a module's globals."""
        if id(names) not in self._modules:
            file = names.get("__file__")
            tree = self.tree(file) if isinstance(file, str) else None
            self._modules[id(names)] = Scope(tree, None, names, str(file)) if tree else None
        return self._modules[id(names)]

    def named(self, module: str) -> Scope | None:
        return self.module(vars(sys.modules[module])) if hasattr(sys.modules.get(module), "__dict__") else None

    def function(self, function: FunctionType) -> Scope | None:
        module, code = self.module(function.__globals__), function.__code__
        if module and is_evaluated(code) and module is self.named(function.__module__):
            return self._postponed(module, code)
        if module is None or Path(module.file).name != Path(code.co_filename).name:
            return None
        for each in _find(module, code.co_qualname):
            if _first_line(each.node) == code.co_firstlineno:
                return each
        if module not in self._functions:
            self._functions[module] = {}
            for node, scope, _ in walk(module):
                if isinstance(node, Function):
                    self._functions[module].setdefault(_first_line(node), []).append(scope.child(node))
        on_line = [each for each in self._functions[module].get(code.co_firstlineno, ()) if _compiles_to(each, code)]
        return max(on_line, key=lambda each: each.span(each.node).column or 0, default=None)

    def _postponed(self, module: Scope, code: CodeType) -> Scope | None:
        """A lambda in a postponed annotation is compiled from text, and has no line. It is known by its bytecode."""
        if module not in self._lambdas:
            self._lambdas[module] = {}
            for node, scope, _ in walk(module):
                if isinstance(node, ast.Lambda):
                    with suppress(SyntaxError):
                        made = compile(ast.unparse(node), "<string>", "eval", dont_inherit=True).co_consts
                        own = [each for each in made if isinstance(each, CodeType)][-1]
                        self._lambdas[module].setdefault(_meaning(own), []).append(scope.child(node))
        twins = self._lambdas[module].get(_meaning(code), [])
        is_one = len({ast.dump(each.node) for each in twins}) == 1  # Defaults are not in the bytecode.
        return min(twins, key=lambda each: _first_line(each.node)) if is_one else None

    def classes(self, cls: type) -> list[Scope]:
        """The `class` statements that may have made a class: those with its name."""
        if cls not in self._classes:
            module, outermost = self.named(cls.__module__), cls.__qualname__.partition(".")[0]
            passed = set()
            while module and module not in passed and not _find(module, outermost):  # Its `__module__` was rewritten.
                passed.add(module)
                imports = (each.value for name in (outermost, "*") for each in module.bindings.get(name, ()))
                homes = (each.module for each in imports if isinstance(each, Import))
                holding = (each for each in homes if member(sys.modules.get(each), [outermost]) is cls)
                module = self.named(next(holding, ""))
            self._classes[cls] = [each for each in _find(module, cls.__qualname__) if each.is_class] if module else []
        return self._classes[cls]

    def cls(self, cls: type) -> Scope | None:
        return next(reversed(self.classes(cls)), None)


def _parsed(file: str) -> ast.Module | None:
    lines = [] if Path(file).is_file() else linecache.getlines(file)
    return python_tree("".join(lines) or Path(file))


def _find(module: Scope, qualified_name: str) -> list[Scope]:
    scopes = [module]
    for name in qualified_name.replace(".<locals>", "").split("."):
        values = ((scope, each.value) for scope in scopes for each in scope.bindings.get(name, ()))
        scopes = [scope.child(node) for scope, node in values if isinstance(node, Definition | ast.ClassDef)]
    return scopes


def is_evaluated(code: CodeType) -> bool:
    """Whether it was compiled from text, as postponed annotations are, rather than from a file."""
    return code.co_filename == "<string>"


def _meaning(code: CodeType) -> object:
    constants = tuple(_meaning(each) if isinstance(each, CodeType) else repr(each) for each in code.co_consts)
    return code.co_name, code.co_code, code.co_names, code.co_varnames, code.co_freevars, constants


def _first_line(node: Any) -> int:
    return int((*getattr(node, "decorator_list", ()), node)[0].lineno)


def _compiles_to(scope: Scope, code: CodeType) -> bool:
    node = scope.node
    if not isinstance(node, ast.Lambda) or code.co_name != "<lambda>":
        return scope.path[-1] == code.co_name
    places = [(line, column) for line, _, column, end in code.co_positions() if line and column and end]
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return all(start <= place < end for place in places)


def walk(scope: Scope) -> Iterator[tuple[ast.AST, Scope, Guards]]:
    """Every node that can run in a scope and in those inside it, with its own scope."""
    pending: list[tuple[ast.AST, Scope, Guards]] = [(each, scope, guards) for each, guards in scope.statements]
    while pending:
        yield (entry := pending.pop())
        node, at, guards = entry
        if isinstance(node, Definition | ast.ClassDef):
            pending += ((each, at.child(node), guards + more) for each, more in at.child(node).statements)
        elif isinstance(node, ast.IfExp | ast.BoolOp):
            guards += (node,)
        for part in ast.iter_child_nodes(node):
            if not isinstance(part, ast.stmt | ast.expr_context | ast.Constant):
                is_inside = isinstance(node, Comprehension | ast.Lambda) and not isinstance(part, ast.arguments)
                pending.append((part, at.child(node) if is_inside else at, guards))


def dotted(node: ast.AST) -> tuple[str, ...]:
    """The parts of `a.b.c`; none for any other expression."""
    names: tuple[str, ...] = ()
    while isinstance(node, ast.Attribute):
        names, node = (node.attr, *names), node.value
    return (node.id, *names) if isinstance(node, ast.Name) else ()


def member(owner: Any, path: Iterable[str]) -> Any:
    for name in path:
        if isinstance(owner, ModuleType):
            owner = vars(owner).get(name, ABSENT)
        elif owner is not ABSENT:
            owner = inspect.getattr_static(owner, name, ABSENT)
    return owner


def parameters(function: Function) -> list[ast.arg]:
    taken = function.args
    return [*taken.posonlyargs, *taken.args, *taken.kwonlyargs, *filter(None, (taken.vararg, taken.kwarg))]


def default_of(function: Function, name: str) -> ast.expr | None:
    taken = function.args
    positional = zip(reversed(taken.posonlyargs + taken.args), reversed(taken.defaults), strict=False)
    pairs = (*positional, *zip(taken.kwonlyargs, taken.kw_defaults, strict=True))
    return next((given for each, given in pairs if each.arg == name), None)


def literal(node: object) -> Any:
    """The value of an expression that names nothing, or else ABSENT."""
    match node:
        case ast.Constant():
            return node.value
        case ast.Call(ast.Name("list" | "dict" | "set" as name), [], []):
            return vars(builtins)[name]()
        case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.UnaryOp():
            try:
                return ast.literal_eval(node)
            except (ValueError, TypeError):
                return ABSENT
    return ABSENT


def _statements(body: list[ast.stmt], guards: Guards) -> Iterator[tuple[ast.stmt, Guards]]:
    """Those of one scope, at any depth."""
    for statement in body:
        yield statement, guards
        match statement:
            case ast.AnnAssign() | ast.Assign() | ast.Expr():
                pass
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from _statements(statement.orelse, guards)
            case ast.If() | ast.While() | ast.For() | ast.AsyncFor():
                test = statement.test if isinstance(statement, ast.If | ast.While) else statement.iter
                exits = _exits(statement.body) if not isinstance(statement, ast.If) else ()
                yield from _statements(statement.body + statement.orelse, (*guards, test, *exits))
            case ast.With() | ast.AsyncWith():
                yield from _statements(statement.body, (*guards, *(item.context_expr for item in statement.items)))
            case ast.Try() | ast.TryStar():
                tried = (each for each in statement.body if not isinstance(each, Definition | ast.ClassDef))
                handled = [each for handler in statement.handlers for each in handler.body]
                yield from _statements(statement.body + handled + statement.orelse, (*guards, *tried))
                yield from _statements(statement.finalbody, guards)
            case ast.Match():
                tests = [part for case in statement.cases for part in (case.pattern, case.guard) if part]
                for case in statement.cases:
                    yield from _statements(case.body, (*guards, statement.subject, *tests))


def _exits(body: list[ast.stmt]) -> Iterator[ast.AST]:
    """The tests that cut a loop short."""
    for statement, guards in _statements(body, ()):
        yield from guards if isinstance(statement, ast.Break | ast.Continue) else ()


def _bound_by(statement: ast.stmt, guards: Guards, package: str | None) -> Iterator[tuple[str, Binding]]:
    line = statement.lineno
    match statement:
        case ast.AnnAssign(target=target, value=value):
            yield from _assigned(target, value, guards) if value else ()
        case ast.Assign():
            for each in statement.targets:
                yield from _assigned(each, statement.value, guards)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield statement.name, Binding(statement, line, guards)
        case ast.Import():
            for alias in statement.names:
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or module, Binding(Import(module), line, guards)
        case ast.ImportFrom():
            module = "." * statement.level + (statement.module or "")
            module = resolve_name(module, package) if package and statement.level <= package.count(".") + 1 else module
            for alias in statement.names:
                yield alias.asname or alias.name, Binding(Import(module, (alias.name,)), line, guards)
        case ast.AugAssign(target=target, value=value) | ast.For(target=target, iter=value):
            yield from _assigned(target, value, guards, is_whole=False)
        case ast.With():
            for item in statement.items:
                yield from _assigned(item.optional_vars, item.context_expr, guards, is_whole=False)
        case ast.Try():
            yield from ((h.name, Binding(statement, line, guards, False)) for h in statement.handlers if h.name)
        case ast.Match():
            for part in (part for case in statement.cases for part in ast.walk(case.pattern)):
                if name := getattr(part, "name", None) or getattr(part, "rest", None):
                    yield name, Binding(statement.subject, line, guards, False)
        case _ if type(statement).__name__ == "TypeAlias":  # From Python 3.12.
            yield from _assigned(vars(statement)["name"], vars(statement)["value"], guards)


def _assigned(
    target: ast.expr | None, value: ast.expr, guards: Guards, *, is_whole: bool = True
) -> Iterator[tuple[str, Binding]]:
    match target:
        case ast.Name():
            yield target.id, Binding(value, value.end_lineno or value.lineno, guards, is_whole)
        case ast.Starred():
            yield from _assigned(target.value, value, guards, is_whole=False)
        case ast.Tuple(targets) | ast.List(targets):
            values = value.elts if is_whole and isinstance(value, ast.Tuple | ast.List) else []
            pairs = len(values) == len(targets) and not any(isinstance(e, ast.Starred) for e in (*targets, *values))
            for at, each in enumerate(targets):
                yield from _assigned(each, values[at] if pairs else value, guards, is_whole=pairs)
