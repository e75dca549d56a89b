"""Evaluating annotations one at a time, with the names that a module imports only for type checkers."""

import ast
import typing
import warnings
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

from contractc.frontends.pydantic.annotations import stand_in
from contractc.provenance import Sources

Namespace = dict[str, Any]


class Hints:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._evaluated: dict[tuple[int, str], Any] = {}
        self._guarded: dict[str, dict[str, list[ast.stmt]]] = {}
        self._imported: dict[int, Namespace] = {}

    def resolve(self, annotation: Any, module: Namespace, local: Mapping[str, Any]) -> Any:
        """The annotation without strings. Whatever cannot be found becomes a stand-in."""
        if annotation is None or isinstance(annotation, type):
            return annotation
        if not isinstance(annotation, str):
            return self._evaluate(annotation, module, local) if _holds_text(annotation) else annotation
        if any(map(annotation.__contains__, local)):
            return self._evaluate(annotation, module, local)
        key = (id(module), annotation)
        if key not in self._evaluated:
            self._evaluated[key] = self._evaluate(annotation, module, {})
        return self._evaluated[key]

    def _evaluate(self, annotation: Any, module: Namespace, local: Mapping[str, Any]) -> Any:
        holder = SimpleNamespace(__annotations__={"hint": annotation})
        names = dict(local)
        try:
            return self._supplying(lambda: typing.get_type_hints(holder, module, names, True)["hint"], module, names)
        except Exception:
            name = annotation if isinstance(annotation, str) else "annotation"
            return stand_in(name, f"`{name}` is not a type at run time, so anything is accepted. Annotate a real one.")

    def _supplying(self, run: typing.Callable[[], Any], module: Namespace, names: Namespace) -> Any:
        """Run something, adding each name that it lacks."""
        while True:
            try:
                return run()
            except NameError as cause:
                if not cause.name or cause.name in names:
                    raise
                names[cause.name] = self._for_type_checkers(cause.name, module)

    def _for_type_checkers(self, name: str, module: Namespace) -> Any:
        """Run the one statement under `if TYPE_CHECKING:` that gives a name. The module itself is left as it is."""
        known = self._imported.setdefault(id(module), {})
        if name in known:
            return known[name]
        reason = f"`{name}` is not defined at run time, so anything is accepted. Make it importable."
        known[name] = stand_in(name, reason)
        file = module.get("__file__") or ""
        if file not in self._guarded:
            self._guarded[file] = _guarded_statements(self._sources.tree(file))
        names: Namespace = {}
        for statement in self._guarded[file].get(name, ()):
            code = compile(ast.Module([statement], []), file, "exec")
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._supplying(lambda code=code: exec(code, module, names), module, names)  # type: ignore[misc]
            except (Exception, SystemExit):
                continue
            known[name] = names.get(name, known[name])
        return known[name]


def _holds_text(annotation: Any) -> bool:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is None or origin is typing.Literal:
        return isinstance(annotation, str | typing.ForwardRef)
    return any(map(_holds_text, arguments[:1] if origin is typing.Annotated else arguments))


def _guarded_statements(tree: ast.Module | None) -> dict[str, list[ast.stmt]]:
    statements: dict[str, list[ast.stmt]] = {}
    for block in tree.body if tree else ():
        if isinstance(block, ast.If) and ast.unparse(block.test).rpartition(".")[2] == "TYPE_CHECKING":
            for name, statement in _bindings(block.body):
                statements.setdefault(name, []).append(statement)
    return statements


def _bindings(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    for statement in body:
        match statement:
            case ast.Import() | ast.ImportFrom():
                for alias in statement.names:
                    alone = type(statement)(**{**vars(statement), "names": [alias]})
                    yield alias.asname or alias.name.partition(".")[0], alone
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                yield name, statement
            case ast.If() | ast.Try():
                yield from _bindings([*statement.orelse, *statement.body])
