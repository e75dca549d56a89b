"""Defaults that come from the clock, chance or the environment, and so must not be written into generated files.

Only the source shows this: by the time a function or model is seen, `os.getenv("KEY")` has become plain text.
"""

import ast
import linecache
from collections.abc import Iterator, Sequence

from contractc import ir
from contractc.text import python_tree

_CALLS = frozenset({"getenv", "now", "uuid1", "uuid4", "uuid7", "token_hex", "token_urlsafe", "randint", "expanduser"})
_BARE_CALLS = frozenset({"utcnow", "today", "time", "time_ns", "random", "getcwd", "cwd", "home", "cpu_count"})
"""With arguments these are other functions, as `time(9, 30)` is."""
_SIGNS = ("environ.", "environ[", *(f"{name}(" for name in _CALLS), *(f"{name}()" for name in _BARE_CALLS))


class VolatileDefaults:
    def __init__(self) -> None:
        self._files: dict[str, dict[int, dict[str, ast.expr]]] = {}

    def at(self, definition: ir.Span) -> dict[str, ast.expr]:
        """Those of the `def` or the assignment at a place, by name."""
        if definition.file not in self._files:
            self._files[definition.file] = _by_line("".join(linecache.getlines(definition.file)))
        return self._files[definition.file].get(definition.line, {})


def may_be_none(default: ast.expr) -> bool:
    """Whether it reads a variable that need not be set, with nothing to fall back on."""
    match default:
        case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name), [_], []):
            return name in ("getenv", "get")
    return False


def _by_line(text: str) -> dict[int, dict[str, ast.expr]]:
    if not any(_is_in_code(sign, text) for sign in _SIGNS) or (tree := python_tree(text)) is None:
        return {}
    constants: dict[str, ast.expr] = {}
    found = {}
    for node in _statements(tree.body):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if value := _volatile(node.value, constants):
                    found[node.lineno] = {name: value}
                    constants[name] = value
            case ast.FunctionDef(args=taken) | ast.AsyncFunctionDef(args=taken):
                positional = zip(reversed(taken.posonlyargs + taken.args), reversed(taken.defaults), strict=False)
                pairs = (*positional, *zip(taken.kwonlyargs, taken.kw_defaults, strict=True))
                found[node.lineno] = {arg.arg: value for arg, given in pairs if (value := _volatile(given, constants))}
    return found


def _is_in_code(sign: str, text: str) -> bool:
    """Parsing a file is slow, and a comment or a docstring's example does not call for it."""
    befores = text.split(sign)[:-1]
    return not all(before.rpartition("\n")[2].lstrip().startswith(("#", ">>>", "...")) for before in befores)


def _statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """In order, with the definitions inside functions but not their variables."""
    for node in body:
        yield node
        inner = _statements([*getattr(node, "body", ()), *getattr(node, "orelse", ())])
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        yield from (each for each in inner if not (is_function and isinstance(each, ast.Assign | ast.AnnAssign)))


def _volatile(value: ast.expr | None, constants: dict[str, ast.expr]) -> ast.expr | None:
    """The expression that gives the value, if it is volatile."""
    match value:
        case ast.Call(func=ast.Name(id="Field" | "field") | ast.Attribute(attr="Field" | "field")):
            given = (*value.args, *(keyword.value for keyword in value.keywords if keyword.arg == "default"))
            return _volatile(given[0], constants) if given else None
        case ast.Name() if value.id in constants:
            return constants[value.id]
    return value if value and _is_volatile(value, constants) else None


def _is_volatile(value: ast.expr, constants: dict[str, ast.expr]) -> bool:
    for node in ast.walk(value):
        match node:
            case ast.Name(id="environ") | ast.Attribute(attr="environ"):
                return True
            case ast.Name() if node.id in constants:
                return True
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                if name in _CALLS or (name in _BARE_CALLS and not (node.args or node.keywords)):
                    return True
    return False
