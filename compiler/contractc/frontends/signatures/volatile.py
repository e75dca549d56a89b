"""Defaults that come from the clock, chance or the environment, and so must not be written into generated files.

Only the source shows this: by the time a function is seen, `os.getenv("KEY")` has become plain text.
"""

import ast
import linecache
import warnings
from collections.abc import Iterator, Sequence

from contractc import ir

_CALLS = frozenset({"getenv", "now", "uuid1", "uuid4", "uuid7", "token_hex", "token_urlsafe", "randint", "expanduser"})
_BARE_CALLS = frozenset({"utcnow", "today", "time", "time_ns", "random", "getcwd", "cwd", "home", "cpu_count"})
"""With arguments these are other functions, as `time(9, 30)` is."""
_SIGNS = ("environ.", "environ[", *(f"{name}(" for name in _CALLS), *(f"{name}()" for name in _BARE_CALLS))


class VolatileDefaults:
    def __init__(self) -> None:
        self._files: dict[str, dict[int, set[str]]] = {}

    def at(self, definition: ir.Span) -> set[str]:
        """The parameters that have one, for the `def` at a place."""
        if definition.file not in self._files:
            self._files[definition.file] = _by_line("".join(linecache.getlines(definition.file)))
        return self._files[definition.file].get(definition.line, set())


def _by_line(text: str) -> dict[int, set[str]]:
    if not any(_is_in_code(sign, text) for sign in _SIGNS):
        return {}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return {}
    constants: set[str] = set()
    found = {}
    for node in _statements(tree.body):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                if _is_volatile(node.value, constants):
                    constants.add(name)
            case ast.FunctionDef(args=taken) | ast.AsyncFunctionDef(args=taken):
                positional = zip(reversed(taken.posonlyargs + taken.args), reversed(taken.defaults), strict=False)
                pairs = (*positional, *zip(taken.kwonlyargs, taken.kw_defaults, strict=True))
                found[node.lineno] = {name.arg for name, default in pairs if _is_volatile(default, constants)}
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


def _is_volatile(value: ast.expr | None, constants: set[str]) -> bool:
    for node in ast.walk(value) if value else ():
        match node:
            case ast.Name(id="environ") | ast.Attribute(attr="environ"):
                return True
            case ast.Name() if node.id in constants:
                return True
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                if name in _CALLS or (name in _BARE_CALLS and not (node.args or node.keywords)):
                    return True
    return False
