"""What a name stands for, and which names lie behind it. It all comes from the syntax, so errors do not hide it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from contractc import ir
from contractc.frontends.contract.files import Files
from contractc.language import syntax
from contractc.language.scopes import SEMANTIC, Declared, Scope
from contractc.language.types import CONTAINERS, SCALARS

Kind = Literal["type", "enum", "member", "field", "variable", "function", "keyword", "setting"]
Typed: TypeAlias = tuple[syntax.Type | syntax.Declaration | tuple[syntax.Field, ...], Scope]
"""A type as it is written, or a declaration, or parameters; and the scope of the names in it."""

_MOST_LINES = 20


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Kind
    code: str = ""
    """Its declaration, or how it is written."""
    doc: str = ""
    span: ir.Span | None = None
    types: tuple[Typed, ...] = ()


Entries: TypeAlias = dict[str, Entry]


def words(kind: Kind, names: Iterable[str]) -> Entries:
    return dict.fromkeys(names, Entry(kind))


class Index:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._lines = {scope: file.text.split("\n") for scope, file in files.parsed.items()}

    def entry(self, kind: Kind, head: syntax.Heading, scope: Scope, *types: Typed) -> Entry:
        whole = head.whole
        line, column = whole.end or (whole.line, whole.column)
        first, *rest = lines = self._lines[scope][whole.line - 1 : line]
        lines[-1] = lines[-1][: column - 1]
        margin = len(first) - len(first.lstrip())
        shown = [lines[0][whole.column - 1 :], *(each.removeprefix(first[:margin]) for each in lines[1:_MOST_LINES])]
        return Entry(kind, "\n".join(shown + ["…"] * (len(rest) >= _MOST_LINES)), head.doc, head.span, types)

    def declared(self, symbol: Declared) -> Entry:
        node = symbol.declaration
        kind: Kind = "enum" if isinstance(node, syntax.Enum) else "type"
        kind = kind if isinstance(node, syntax.TypeDeclaration) else "function"
        return self.entry(kind, node.head, symbol.scope, (node, symbol.scope))

    def names(self, scope: Scope) -> Entries:
        """Those that a file declares or imports."""
        found: Entries = {}
        for item in self._files.parsed[scope].items:
            for name, local in item.names if isinstance(item, syntax.Import) else ():
                if isinstance(symbol := scope.imported.get(local.text), Declared):
                    found[local.text] = self.declared(symbol)
                elif isinstance(item, syntax.Import) and item.python:
                    code = f"from python {item.source.text} import {name.text}"
                    found[local.text] = Entry("type", code, span=local.span)
        return found | {name: self.declared(symbol) for name, symbol in scope.declared.items()}

    def types(self, scope: Scope) -> Entries:
        built_in = {name: Entry("type", CONTAINERS.get(name, name), "Built in.") for name in (*SCALARS, *CONTAINERS)}
        semantic = {name: Entry("type", f"semantic {name}", "Built in.") for name in SEMANTIC}
        return built_in | semantic | {name: each for name, each in self.names(scope).items() if each.kind != "function"}

    def tools(self) -> Entries:
        scopes = reversed(self._files.scopes.values())
        return {name: self.declared(symbol) for scope in scopes for name, symbol in scope.tools.items()}

    def fields(self, types: Iterable[Typed]) -> Entries:
        found: Entries = {}
        for node, scope in self._spread(types):
            for field in node.fields if isinstance(node, syntax.Record) else node if isinstance(node, tuple) else ():
                found.setdefault(field.head.name, self.entry("field", field.head, scope, (field.type, scope)))
        return found

    def members(self, types: Iterable[Typed]) -> Entries:
        enums = [(node, scope) for node, scope in self._spread(types) if isinstance(node, syntax.Enum)]
        return {
            each.head.name: self.entry("member", each.head, scope) for node, scope in enums for each in node.members
        }

    def items(self, types: Iterable[Typed]) -> tuple[Typed, ...]:
        """What a list, a tuple or a map holds."""
        containers = ((node, scope) for node, scope in self._spread(types) if isinstance(node, syntax.Named))
        return tuple((each.type, scope) for node, scope in containers for each in node.arguments[node.name == "map" :])

    def _spread(self, types: Iterable[Typed]) -> Iterator[Typed]:
        """Through names, aliases, unions and bases. A record comes before its bases, and a cycle ends."""
        pending, seen = list(types), set()
        for node, scope in pending:
            if node in seen:
                continue
            seen.add(node)
            yield node, scope
            names: Iterable[str] = ()
            match node:
                case syntax.Choice() | syntax.Union():
                    pending += ((member, scope) for member in node.members)
                case syntax.Alias():
                    pending.append((node.type, scope))
                case syntax.Named():
                    names = [node.name]
                case syntax.Record():
                    names = [base.text for base in node.bases]
            symbols = (scope.declared.get(name) or scope.imported.get(name) for name in names)
            pending += ((each.declaration, each.scope) for each in symbols if isinstance(each, Declared))
