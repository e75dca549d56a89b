"""The calls that tell a framework of a tool: its name, its description and its metadata.

Frameworks spell their keywords in many ways, such as `description_override`, so these are told by pattern.
"""

import ast
import inspect
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import NamedTuple

from contractc.provenance import library
from contractc.provenance.changes import Site
from contractc.provenance.declarations import At, Declared, Reading
from contractc.provenance.scopes import Scope, dotted, walk
from contractc.provenance.search import Search

_PARTS = {
    "name": re.compile(r"(tool_)?name(_override|_or_\w+)?"),
    "prefix": re.compile(r"\w*prefix|namespace|name_map|tool_names"),
    "description": re.compile(r"(tool_)?description(_override)?|tool_spec"),
    "title": re.compile(r"title"),
    "metadata": re.compile(r"meta(data)?|annotations"),
}
_RENAMERS = ("prefixed", "renamed", "tool_namespace")
_USUAL_ORDER = {"tool": ("name",), "as_tool": ("name", "description"), "mount": ("server", "prefix")}
"""Of a method's parameters, where its object is not at hand, as in a factory."""
_AGENTS = ""
"""In place of a name, for the agents whose own is computed."""
_MAKERS = (
    r"\w*Tool(set|Definition|Metadata|\.from_\w+)?", r"((function|add|as|from|create\w*)_)?tool(_plain)?",
    "add_function", "FunctionDeclaration", "PrefixTools", "mount", "import_server", *_RENAMERS,
)  # fmt: skip
_MAKER = re.compile(rf"(^|\.)({'|'.join(_MAKERS)})$")
"""Not all that has `tool` in its name: `call_tool` and `ToolMessage` are given names that a model chose."""


class Registered(NamedTuple):
    """What is known of a tool that a framework holds."""

    function: object
    name: str
    """As it was first given, before any toolset changed it."""
    shown_name: str
    description: str
    modules: Collection[str]
    """Where it was found, and where its function is."""
    packages: Collection[str]
    """The framework's, by which the modules that use it are found. With none, only the function is followed."""


@dataclass(frozen=True, slots=True, eq=False)
class _Call:
    site: Site
    said: tuple[tuple[str, ast.expr], ...]
    """Each part, with an expression that gives it."""

    def texts(self, *parts: str) -> list[str]:
        """The names that are written out."""
        nodes = (node for part, node in self.said if part in parts)
        items = (each for node in nodes for each in (node, *getattr(node, "keys", ()), *getattr(node, "elts", ())))
        return [each.value for each in items if isinstance(each, ast.Constant) and isinstance(each.value, str)]


class Registrations:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._literals: dict[Scope, set[str]] = {}
        self._modules: dict[Scope, tuple[dict[str, list[_Call]], list[_Call]]] = {}

    def of(self, tool: Registered, parts: Collection[str]) -> Declared:
        """Of some of `name`, `description`, `title` and `metadata`.

        A part is looked for in the calls that are given the function or the name. If none gives it, as when tools are
        made in a loop, any call may have done so that makes a tool and does not say which. Those are passed over for
        a text that stands whole in the source.
        """
        reading = Reading(self._search)
        function = self._search.sources.function(tool.function) if isinstance(tool.function, FunctionType) else None
        if function and self._search.is_public(function.names.get("__name__"), function.path):
            return reading.declared
        near = self._near(tool) if tool.packages else []
        indexes = list(map(self._index, near))
        own = [*self._given(tool.function, function), *(c for named, _ in indexes for c in named.get(tool.name, ()))]
        others = [call for _, nameless in indexes for call in nameless]
        if not (own or tool.function):  # An agent that is another's tool goes by its own name.
            others += (call for named, _ in indexes for call in named.get(_AGENTS, ()))

        def read(part: str, calls: list[_Call], into: str) -> bool:
            found = [(node, call.site) for call in calls for each, node in call.said if each == part]
            for node, site in found:
                reading.part(into, node, At(site.scope))
            return bool(found)

        for part in sorted({*parts} - {"name"}):
            if not read(part, own, part) and not (part == "description" and self._is_literal(tool.description, near)):
                read(part, others, part)
        if "name" in parts:
            stems = [getattr(tool.function, "__name__", ""), *(text for call in own for text in call.texts("name"))]
            prefixes = [text for call in (*own, *others) for text in call.texts("prefix")]
            is_shown = _is_made_of(tool.name, (*stems, *prefixes)) or self._is_literal(tool.name, near)
            if not read("name", own, "name") and not is_shown:
                read("name", others, "name")
            if not any(stem and tool.name.endswith(stem) for stem in stems):
                stems.append(tool.name)
            if not _is_made_of(tool.shown_name, (*stems, *prefixes)):
                read("prefix", [*own, *others], "name")
        return reading.declared

    def _given(self, function: object, scope: Scope | None) -> Iterator[_Call]:
        """A function's decorators, and the calls that it is passed to."""
        if scope and scope.parent:
            decorators = (Site(each, scope.parent) for each in getattr(scope.node, "decorator_list", ()))
            for site in (*decorators, *self._search.changes.handed(function, scope.path[-1], scope.module)):
                node = site.node
                while isinstance(node, ast.Call):
                    yield _Call(site, tuple(_said(node, site.scope)))
                    node = node.func

    def _is_literal(self, text: str, modules: list[Scope]) -> bool:
        for module in modules:
            if module not in self._literals:
                values = (each.value for each in ast.walk(module.node) if isinstance(each, ast.Constant))
                self._literals[module] = {" ".join(value.split()) for value in values if isinstance(value, str)}
        return any(" ".join(text.split()) in self._literals[module] for module in modules)

    def _near(self, tool: Registered) -> list[Scope]:
        homes = list(filter(None, map(self._search.sources.named, tool.modules)))
        words = (*tool.packages, *_RENAMERS)
        users = (module for home in homes for word in words for module in self._search.changes.with_word(word, home))
        return list(dict.fromkeys((*homes, *users)))

    def _index(self, module: Scope) -> tuple[dict[str, list[_Call]], list[_Call]]:
        """A module's calls by the name that they give, and those that make some tool which they do not name."""
        if module not in self._modules:
            named: dict[str, list[_Call]] = {}
            nameless: list[_Call] = []
            decorators: set[ast.AST] = set()
            for node, scope, _ in walk(module):
                decorators.update(getattr(node, "decorator_list", ()))
                if isinstance(node, ast.Call | ast.Dict) and (said := tuple(_said(node, scope))):
                    call = _Call(Site(node, scope), said)
                    for name in call.texts("name"):
                        named.setdefault(name, []).append(call)
                    if isinstance(node, ast.Call) and not call.texts("name"):
                        if _makes_some_tool(node, scope):
                            nameless.append(call)
                        elif _callee(node).endswith("Agent"):
                            named.setdefault(_AGENTS, []).append(call)
            self._modules[module] = named, [call for call in nameless if call.site.node not in decorators]
        return self._modules[module]


def _said(node: ast.Call | ast.Dict, scope: Scope) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(node, ast.Dict):
        given = [(str(k.value), v) for k, v in zip(node.keys, node.values, strict=True) if isinstance(k, ast.Constant)]
    elif _callee(node).rpartition(".")[2] in _RENAMERS:
        renaming = (*node.args, *(each.value for each in node.keywords if each.arg not in ("description", "tools")))
        given = [("prefix", each) for each in renaming]
    else:
        given = [(each.arg or "", each.value) for each in node.keywords]
        if node.args and (_MAKER.search(callee := _callee(node)) or callee.endswith("Agent")):
            names = _positional(scope.live(node.func)) or _USUAL_ORDER.get(callee.rpartition(".")[2], ())
            given += zip(names, node.args, strict=False)
    for keyword, value in given:
        if not keyword:  # `**options`
            yield from ((part, value) for part in ("description", "title", "metadata"))
        elif not isinstance(value, ast.Lambda) and not isinstance(scope.live(value), FunctionType):
            yield from ((part, value) for part, pattern in _PARTS.items() if pattern.fullmatch(keyword))


def _callee(call: ast.Call) -> str:
    return ".".join(dotted(call.func)) or getattr(call.func, "attr", "")


def _positional(callee: object) -> list[str]:
    if isinstance(callee, classmethod | staticmethod):
        callee = callee.__func__
    callee = inspect.getattr_static(callee, "__init__") if isinstance(callee, type) else callee
    code = getattr(inspect.unwrap(callee), "__code__", None) if isinstance(callee, FunctionType) else None
    return [name for name in code.co_varnames[: code.co_argcount] if name not in ("self", "cls")] if code else []


def _makes_some_tool(call: ast.Call, scope: Scope) -> bool:
    callee = scope.live(call.func)
    is_users = isinstance(callee, FunctionType) and not library.is_installed(callee.__code__.co_filename)
    arguments = (scope.live(each) for each in (*call.args, *(each.value for each in call.keywords)))
    has_function = any(isinstance(each, FunctionType) for each in arguments)
    has_name = any(each.arg and _PARTS["name"].fullmatch(each.arg) for each in call.keywords)
    is_maker = _MAKER.search(_callee(call)) or any(each.arg == "tool_name_prefix" for each in call.keywords)
    return bool(is_maker) and not is_users and (has_name or not has_function)


def _is_made_of(name: str, pieces: Collection[str]) -> bool:
    for piece in sorted(filter(None, pieces), key=lambda each: (-len(each), each)):
        name = name.replace(piece, "")
    return not name.strip("_.-")
