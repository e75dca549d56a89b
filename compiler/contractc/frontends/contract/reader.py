"""Reading contract files, and the clauses of Python's tools, in two halves around the Python reader's `finish`."""

from collections import deque
from dataclasses import replace
from pathlib import Path

from contractc import ir
from contractc.diagnostics import error, suggestion
from contractc.frontends.contract.embedded import Embedded
from contractc.frontends.contract.files import Files
from contractc.frontends.functions import DiscoveredTool, Entry, ToolCollector, member_tools
from contractc.frontends.pydantic import Reader
from contractc.frontends.python.exports import Export, export, is_type
from contractc.frontends.python.importing import running
from contractc.ir.drafts import Draft, Drafts
from contractc.language import syntax
from contractc.language.declarations import Declarations, family_of
from contractc.language.definitions import ERROR_TYPE, DefinitionTable
from contractc.language.problems import problem
from contractc.language.resolve import Completion
from contractc.language.scopes import Declared, FromPython, Scope
from contractc.language.tools import Terms, Tools
from contractc.settings import Settings


class ContractReader:
    """The work behind each phase of `ContractFrontend`."""

    def __init__(
        self, settings: Settings, python: Reader, collector: ToolCollector, files: Files | None = None
    ) -> None:
        self._settings = settings
        self._python = python
        self._collector = collector
        self._files = files or Files()
        self._problems = self._files.problems
        self._declarations = Declarations(settings.views, self._problems, self._python_type)
        self._tools = Tools(self._declarations, self._problems)
        self._references: dict[tuple[FromPython, ir.View], ir.Ref] = {}
        self._roots: set[str] = set()
        self._wanted: deque[Declared] = deque()
        self._own: list[ir.Tool] = []
        self._terms: dict[str, Terms] = {}

    def add(self, file: Path, name: str | None = None) -> bool:
        """Compile all that a file declares, or one type or tool of it. Returns whether there was any."""
        scope = self._files.load(file)
        if self._files.have_errors:
            return True  # They are raised once the other files have been parsed too.
        types = {n: s for n, s in scope.declared.items() if not isinstance(s.declaration, syntax.Predicate)}
        if name and name not in types and name not in scope.tools:
            message = f"`{file.name}` has no `{name}`.{suggestion(name, [*types, *scope.tools])}"
            raise error("source/missing", message)
        for symbol in (symbol for key, symbol in types.items() if name in (None, key)):
            self._roots.add(family_of(symbol))
            self._declarations.reach(symbol, self._settings.views[0])
        self._wanted += (symbol for key, symbol in scope.tools.items() if name in (None, key))
        if not name:
            self._tools.predicates(scope)
        if not (scope.declared or scope.tools):
            self._problems.check()  # A broken import says more than that the file is empty.
        return bool(scope.declared or scope.tools)

    def prepare(self) -> None:
        if self._files.have_errors:
            self._problems.check()
        bound = self._read_tools()
        self._collector.build()
        for entry, terms in bound:
            self._terms[entry.full_name] = terms
        for tool in self._own:
            if (other := self._collector.signatures.get(tool.full_name)) and tool.result is not ERROR_TYPE:
                message = f"`{tool.full_name}` is also a function in `{other.module}`. To add clauses to it, import it "
                self._problems.add("duplicate", message + f"and write `tool {tool.full_name} = function`.", tool.span)
        embedded = Embedded(self._settings.file, self._problems)
        for name, (decorated, settings) in self._collector.settings.items():
            if clauses := list(embedded.clauses(name, decorated, settings, self._collector.signatures[name])):
                self._terms.setdefault(name, Terms()).clauses[:0] = clauses
        for name, terms in self._terms.items():
            # A declaration that did not parse would make every use of it an error too.
            terms.clauses = [(clauses, scope) for clauses, scope in terms.clauses if not scope.has_errors]
            self._tools.prepare(name, terms)
        self._declarations.drain()

    def finish(self, drafts: Drafts) -> Drafts:
        table = DefinitionTable()
        table.definitions.update((draft.definition.id, draft.definition) for draft in drafts.drafts)
        shapes = self._declarations.shapes
        Completion(shapes, table, self._problems).run(self._declarations.map_keys)
        tools = tuple(
            self._tools.completed(tool, self._terms[tool.full_name], table) if tool.full_name in self._terms else tool
            for tool in (*drafts.tools, *self._own)
        )
        self._problems.check()
        own = (Draft(table.definitions[id_], shape.family) for id_, shape in shapes.items())
        mentions = {
            (tool, name.text): name.span
            for tool, terms in self._terms.items()
            for clauses, _ in terms.clauses
            for name in clauses.depends
        }
        return replace(
            drafts, drafts=(*drafts.drafts, *own), roots=drafts.roots | self._roots, tools=tools, depends_at=mentions
        )

    def _read_tools(self) -> list[tuple[Entry, Terms]]:
        """Those that were asked for, and those in any file that was loaded which they depend on."""
        loaded = {name: symbol for scope in self._files.scopes.values() for name, symbol in scope.tools.items()}
        read: dict[str, Declared] = {}
        bound = []
        while self._wanted:
            symbol = self._wanted.popleft()
            node, scope = symbol.declaration, symbol.scope
            assert isinstance(node, syntax.Tool | syntax.BoundTool)
            if first := read.get(node.head.name):
                if first is not symbol:
                    message = f"The tool `{node.head.name}` is also in {Path(first.declaration.head.span.file).name}."
                    self._problems.add("duplicate", message, node.head.span)
                continue
            read[node.head.name] = symbol
            self._wanted += (loaded[name.text] for name in node.clauses.depends if name.text in loaded)
            if isinstance(node, syntax.Tool):
                tool, self._terms[node.head.name] = self._tools.declared(node, scope)
                self._own.append(tool)
                continue
            settings, terms = self._tools.bound(node, scope)
            with self._problems.collecting():
                bound.append((self._collector.add(_function(node.function, scope), settings), terms))
                continue
            self._own.append(self._tools.unknown(node, scope))
            self._terms[node.head.name] = terms
        return bound

    def _python_type(self, symbol: FromPython, view: ir.View) -> ir.Type | None:
        if (symbol, view) not in self._references:
            if not is_type(symbol.value):
                return None
            found = export(symbol.module, symbol.name, symbol.value, self._python.outlines)
            found = Export(found.name, found.value, found.module or symbol.module.__name__)
            self._references[symbol, view] = self._python.reference(found, view)
        return self._references[symbol, view]


def _function(name: syntax.Name, scope: Scope) -> DiscoveredTool:
    first, *rest = name.text.split(".")
    symbol = scope.find(first)
    if not isinstance(symbol, FromPython):
        advice = suggestion(first, scope.imported) or f" Write `from python app.module import {first}`."
        raise problem("unknown", f"`{first}` is not imported from Python.{advice}", name.span)
    *outer, last = symbol.name, *rest
    with running(symbol.module.__name__):
        holder: object = symbol.module
        for part in outer:
            holder = getattr(holder, part, None)
        exists = hasattr(holder, last)
        members = member_tools(holder, last, symbol.module.__name__) if exists else ()
        found = [replace(each, home=symbol.module.__name__) for each in members if isinstance(each, DiscoveredTool)]
    if not exists:
        raise problem("unknown", f"There is no `{name.text}`.{suggestion(last, dir(holder))}", name.span)
    if len(found) != 1 or is_type(getattr(holder, last)):
        raise problem("tool", f"`{name.text}` is not one function or method.", name.span)
    return found[0]
