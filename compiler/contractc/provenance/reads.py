"""What a piece of code reads from outside itself. These are the steps that the search follows."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from contractc import ir
from contractc.provenance.scopes import Comprehension, Definition, Import, Scope, dotted, literal
from contractc.text import python_tree

_LOGS = frozenset({"print", "debug", "info", "warn", "warning", "error", "exception", "critical"})
_ORDERLESS = frozenset({"sorted", "set", "frozenset", "len", "min", "max", "any", "all", "sum"})
_ORDERED = frozenset({"list", "tuple", "str", "repr", "join", "format", "enumerate", "zip", "iter", "map", "fromkeys"})
_INTERNALS = frozenset({"__globals__", "__closure__", "__builtins__", "__subclasses__", "__defaults__"})


class Use(Enum):
    NAMED = "held as it is, so no code of a function or class runs"
    CALLED = "called with no arguments, so a class makes only its defaults"
    ANY = "used in any way"


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why a value is not known to be a constant. It never holds the value."""

    reason: str
    """Follows a name, as in "`KEY` depends on `os.environ`"."""
    span: ir.Span | None = None
    is_outside: bool = True
    """Whether the value was traced to something outside the source. Otherwise it may only change, or was not traced."""
    entry: str = ""
    """What to list in `public_values` to get past this, where one plain value would do."""


@dataclass(frozen=True, slots=True)
class Code:
    node: ast.AST
    scope: Scope
    use: Use = Use.ANY


@dataclass(frozen=True, slots=True)
class Variable:
    scope: Scope
    name: str
    path: tuple[str, ...] = ()
    """The attributes that are then taken."""
    use: Use = Use.ANY


@dataclass(frozen=True, slots=True)
class Imported:
    module: str
    path: tuple[str, ...]
    use: Use


@dataclass(frozen=True, slots=True)
class Parameter:
    function: Scope
    name: str
    use: Use


@dataclass(frozen=True, slots=True)
class Attribute:
    """Taken from an object of unknown class, so from any `Holder` that the search meets. `*` is any attribute."""

    name: str


@dataclass(frozen=True, slots=True)
class Holder:
    """A class, or a library's module, whose objects are about."""

    owner: Scope | str


Step = Code | Variable | Imported | Parameter | Attribute | Holder | Doubt


def reads(code: Code) -> Iterator[Step]:
    """The variables of a function or comprehension inside the code are no steps, since all of it is read."""
    inside: set[Scope] = set()
    pending = [(code.node, code.scope, code.use, False)]
    while pending:
        node, scope, use, is_orderless = pending.pop()
        if isinstance(node, ast.Constant) or _is_log(node) or (isinstance(node, ast.Lambda) and use is Use.NAMED):
            continue
        if names := dotted(node):
            yield from _named(names, node, scope, use, inside)
            continue
        if not is_orderless and any(_is_set(each, scope) for each in _put_in_order(node)):
            yield Doubt("depends on the order of a set, which `sorted` would fix", scope.span(node))
        if isinstance(node, ast.Attribute):
            yield _attribute(node.attr, node, scope)
        elif isinstance(node, ast.Call) and dotted(node.func)[-1:] in (
            ("getattr",),
            ("attrgetter",),
            ("methodcaller",),
        ):
            name = literal(node.args[min(1, len(node.args) - 1)]) if node.args else None
            yield _attribute(name if isinstance(name, str) else "*", node, scope)
        inner = scope
        if isinstance(node, Definition | ast.Lambda | ast.ClassDef | Comprehension):
            inside.add(inner := scope.child(node))
        hides_order = isinstance(node, ast.Call) and (dotted(node.func) or ("",))[-1] in _ORDERLESS
        hides_order |= isinstance(node, ast.Set | ast.Compare)
        for part, how, is_inner in reversed(list(_parts(node, use))):
            pending.append((part, inner if is_inner else scope, how, hides_order))


def _named(names: tuple[str, ...], node: ast.AST, scope: Scope, use: Use, inside: set[Scope]) -> Iterator[Step]:
    if getattr(node, "ctx", None).__class__ is ast.Store and len(names) == 1:
        return
    owner = scope.owner(names[0], getattr(node, "lineno", 0))
    yield from (_attribute(name, node, scope) for name in names[1:])
    if owner not in inside:
        yield Variable(owner, names[0], names[1:], use)
        return
    for binding in owner.bindings[names[0]]:
        if isinstance(binding.value, Import):
            yield Imported(binding.value.module, binding.value.path + names[1:], use)


def _attribute(name: str, node: ast.AST, scope: Scope) -> Step:
    return Doubt(f"depends on `{name}`", scope.span(node)) if name in _INTERNALS else Attribute(name)


def _parts(node: ast.AST, use: Use) -> Iterator[tuple[ast.AST, Use, bool]]:
    """Each with how it is used, and whether it is in the node's own scope."""
    match node:
        case ast.Call():
            yield node.func, Use.ANY if node.args or node.keywords else Use.CALLED, False
            how = Use.NAMED if dotted(node.func) in (("isinstance",), ("issubclass",)) else Use.ANY
            yield from ((each, how, False) for each in node.args)
            for each in node.keywords:
                yield each.value, Use.CALLED if each.arg == "default_factory" else Use.ANY, False
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
            outer = (*getattr(node, "decorator_list", ()), *node.args.defaults, *filter(None, node.args.kw_defaults))
            yield from ((each, Use.ANY, False) for each in outer)
            yield from ((each, Use.ANY, True) for each in (node.body if isinstance(node.body, list) else [node.body]))
        case ast.AnnAssign():
            yield from ((each, Use.ANY, False) for each in (node.target, node.value) if each)
        case ast.Raise(exc=ast.Call(args=given)):  # Making the exception gives no value.
            yield from ((each, Use.ANY, False) for each in given)
        case _:
            holds = isinstance(
                node, ast.Tuple | ast.List | ast.Set | ast.Dict | ast.IfExp | ast.Subscript | ast.Starred
            )
            holds |= isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr)
            yield from ((each, use if holds else Use.ANY, True) for each in ast.iter_child_nodes(node))


def _is_log(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(id=name) | ast.Attribute(attr=name))):
            return name in _LOGS
    return False


def _put_in_order(node: ast.AST) -> list[ast.expr]:
    """The operands whose order shows in the result."""
    match node:
        case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name)) if name in _ORDERED:
            return [*node.args, *(each.value for each in node.keywords)]
        case ast.ListComp() | ast.GeneratorExp():
            return [loop.iter for loop in node.generators]
        case ast.FormattedValue(value=value) | ast.Starred(value=value) | ast.BinOp(ast.Constant(str()), _, value):
            return [value]
    return []


def _is_set(node: ast.expr, scope: Scope) -> bool:
    """Whether it is a set whose order may follow the hash seed, as that of numbers does not."""
    match node:
        case ast.SetComp() | ast.Call(ast.Name("set" | "frozenset"), [_]):
            return True
        case ast.Set():
            return not all(isinstance(literal(each), int | float) for each in node.elts)
        case ast.BinOp():
            return _is_set(node.left, scope) or _is_set(node.right, scope)
        case ast.Call(ast.Attribute(value, "union" | "difference" | "intersection")):
            return _is_set(value, scope)
    value = scope.live(node)
    return isinstance(value, set | frozenset) and len(value) > 1 and not all(type(v) in (int, float) for v in value)


def unquoted(annotation: ast.expr) -> ast.expr:
    """A forward reference as the expression that it spells."""
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        match python_tree(f"({annotation.value}\n)"):
            case ast.Module([ast.Expr(value)]):
                return ast.increment_lineno(value, annotation.lineno - 1)
    return annotation
