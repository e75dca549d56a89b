"""Loading contract files, and the files and modules that they import."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from contractc import ir
from contractc.diagnostics import CompileError, suggestion
from contractc.frontends.python.importing import import_module, running
from contractc.language import syntax
from contractc.language.parser import File, parse_file
from contractc.language.problems import Problem, Problems, problem
from contractc.language.scopes import Declared, FromPython, Scope, Symbol
from contractc.paths import CONTRACT, suffix_of
from contractc.text import read_text


class Files:
    """Names are bound once both files are parsed, so files may import each other."""

    def __init__(self, unsaved: Mapping[Path, str] | None = None, *, runs_python: bool = True) -> None:
        """An editor gives the texts that it holds. Without Python, what is imported from it is of unknown type."""
        self.problems = Problems()
        self.scopes: dict[Path, Scope] = {}
        self.parsed: dict[Scope, File] = {}
        self.imports: dict[syntax.Name, tuple[Path, Path]] = {}
        """The importer and the imported, by the path as it is written. Each importer was reached earlier."""
        self._unsaved = unsaved or {}
        self._runs_python = runs_python
        self._modules: set[str] = set()
        self._unbound: list[tuple[Path, syntax.Import]] = []

    @property
    def have_errors(self) -> bool:
        """Whether one did not parse. What was left out of it would then be missed wherever it is used."""
        return any(scope.has_errors for scope in self.scopes.values())

    def load(self, file: Path) -> Scope:
        scope = self._parsed(file)
        while self._unbound:
            importer, statement = self._unbound.pop()
            names = self.scopes[importer].imported
            names.update((local.text, None) for _, local in statement.names)
            if statement.python and (self.have_errors or not self._runs_python):
                continue
            with self.problems.collecting():
                source = _python(statement.source) if statement.python else self.imported(importer, statement.source)
                for name, local in statement.names:
                    with self.problems.collecting():
                        names[local.text] = _member(source, name, local, statement.source.text)
        return scope

    def imported(self, importer: Path, source: syntax.Name) -> Scope:
        if suffix_of(source.text) != CONTRACT or "\\" in source.text or not source.text.isprintable():
            message = 'An import names a .contract file, with `/` between folders, as in "../common/ids.contract".'
            raise problem("import", message, source.span)
        file = Path(os.path.realpath(importer.parent / source.text))
        self.imports[source] = importer, file
        if file not in self._unsaved and not os.path.isfile(file):  # noqa: PTH113
            beside = [other.name for other in file.parent.glob(f"*{CONTRACT}")] if os.path.isdir(file.parent) else []  # noqa: PTH112
            raise problem("import", f"There is no file `{source.text}`.{suggestion(file.name, beside)}", source.span)
        return self._parsed(file)

    def _parsed(self, file: Path) -> Scope:
        if file in self.scopes:
            return self.scopes[file]
        parsed = parse_file(self._unsaved[file] if file in self._unsaved else read_text(file, "source/file"), str(file))
        scope = self.scopes[file] = Scope(self._module_name(file), has_errors=bool(parsed.errors))
        self.parsed[scope] = parsed
        self.problems.extend(parsed.errors)
        named: list[tuple[str, ir.Span]] = []
        tools = []
        for item in parsed.items:
            if isinstance(item, syntax.Import):
                self._unbound.append((file, item))
                named += [(local.text, local.span) for _, local in item.names]
            elif isinstance(item, syntax.Tool | syntax.BoundTool):
                tools.append(Declared(item, scope))
            else:
                scope.declared.setdefault(item.head.name, Declared(item, scope))
                named.append((item.head.name, item.head.span))
        self.problems.distinct(named, lambda entry: entry, "name")
        scope.tools = self.problems.distinct(
            tools, lambda t: (t.declaration.head.name, t.declaration.head.span), "tool"
        )
        return scope

    def _module_name(self, file: Path) -> str:
        """As a Python file in its place would have, with further folders only to tell it from another."""
        parts = [file.stem]
        for folder in file.parents:
            if not (folder / "__init__.py").is_file() and _dotted(parts) not in self._modules:
                break
            parts.insert(0, folder.name)
        self._modules.add(name := _dotted(parts))
        return name


def _dotted(parts: list[str]) -> str:
    return ".".join(re.sub(r"\W", "_", part) or "_" for part in parts)


def _python(source: syntax.Name) -> ModuleType:
    try:
        return import_module(source.text)
    except CompileError as cause:
        if cause.diagnostics[0].code != "source/missing":
            raise
        message = f"There is no Python module `{source.text}`. Is it in the project's folder, or installed?"
        raise problem("import", message, source.span) from None


def _member(source: Scope | ModuleType, name: syntax.Name, local: syntax.Name, shown: str) -> Symbol:
    if isinstance(source, Scope):
        if symbol := source.declared.get(name.text):
            if isinstance(symbol.declaration, syntax.Predicate) and local.text != name.text:
                raise problem("import", "A predicate keeps the name that the host knows it by.", local.span)
            return symbol
        if source.has_errors:
            raise Problem
        known = list(source.declared)
    else:
        with running(source.__name__):
            if hasattr(source, name.text):
                return FromPython(source, name.text, getattr(source, name.text))
        known = dir(source)
    raise problem("import", f"`{shown}` declares no `{name.text}`.{suggestion(name.text, known)}", name.span)
