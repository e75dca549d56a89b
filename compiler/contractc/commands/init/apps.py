"""Finding a project's FastAPI apps, and the folder that each is started in."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from contractc.commands.init.modules import Module, may_offer

_CLASSES = ("fastapi.FastAPI", "fastapi.applications.FastAPI")
_USUAL_FILES = ("main", "app", "api", "server", "asgi")
_SIDE_FOLDERS = frozenset({"docs", "docs_src", "examples", "scripts", "benchmarks", "testing"})

_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class App:
    source: str
    working_dir: str
    serves_frontend: bool
    """Such an app refuses to start until its front end is built, except in development."""


def find_apps(modules: Sequence[Module], root: Path) -> list[App]:
    """The likeliest first. One that another app mounts or is made by is only a part of that."""
    makers = _Makers(modules)
    found = [(module, name) for module in modules for name in makers.offered(module)]
    used = {name for module in modules if not _is_aside(module) for name in makers.used(module)}

    def is_whole(module: Module, name: str) -> bool:
        return not any(_is_same(each, f"{module.name}.{name.removesuffix('()')}") for each in used)

    def rank(module: Module, name: str) -> tuple[int, ...]:
        path = Path(module.source)
        return _is_aside(module), path.stem not in _USUAL_FILES, len(path.parts), name.endswith("()"), name != "app"

    found.sort(key=lambda each: rank(*each))
    return list(dict.fromkeys(_placed(module, name, root) for module, name in found if is_whole(module, name)))


def _is_aside(module: Module) -> bool:
    return not _SIDE_FOLDERS.isdisjoint(Path(module.source).parts)


class _Makers:
    """The classes and functions that give an app when they are called."""

    def __init__(self, modules: Sequence[Module]) -> None:
        self._names: set[str] = set()
        # One may build on another, in any module.
        while new := {name for module in modules for name in self._declared(module)} - self._names:
            self._names |= new

    def offered(self, module: Module) -> Iterator[str]:
        """The module's apps, and those of its factories that need no arguments."""
        yield from self._assigned(module, module.tree.body)
        for node in module.tree.body:
            if isinstance(node, ast.FunctionDef) and f"{module.name}.{node.name}" in self._names:
                given = node.args
                if len(given.defaults) == len(given.posonlyargs + given.args) and all(given.kw_defaults):
                    yield f"{node.name}()"

    def used(self, module: Module) -> Iterator[str]:
        """What a module with an app mounts, and the factories that it calls."""
        if any(self.offered(module)):
            for call in (node for node in ast.walk(module.tree) if isinstance(node, ast.Call)):
                yield module.spelled(call)
                if isinstance(call.func, ast.Attribute) and call.func.attr == "mount":
                    yield from map(module.spelled, [*call.args, *(keyword.value for keyword in call.keywords)])

    def _declared(self, module: Module) -> Iterator[str]:
        for node in module.tree.body:
            if (isinstance(node, ast.ClassDef) and any(self._makes(module, base) for base in node.bases)) or (
                isinstance(node, ast.FunctionDef) and self._returns_app(module, node)
            ):
                yield f"{module.name}.{node.name}"

    def _returns_app(self, module: Module, function: ast.FunctionDef) -> bool:
        own = set(self._assigned(module, function.body))
        results = (node.value for node in _statements(function.body) if isinstance(node, ast.Return))
        return any(
            getattr(value, "id", None) in own or (isinstance(value, ast.Call) and self._makes(module, value))
            for value in results
        )

    def _assigned(self, module: Module, body: Sequence[ast.stmt]) -> Iterator[str]:
        for statement in _statements(body):
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(id=name), *_], value=ast.Call() as call)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.Call() as call)
                ) if self._makes(module, call):
                    yield name

    def _makes(self, module: Module, node: ast.expr) -> bool:
        name = module.spelled(node)
        return name in _CLASSES or any(_is_same(name, each) for each in self._names)


def _statements(body: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Those that run in this scope when it is imported or called."""
    for node in body:
        is_script = isinstance(node, ast.If) and getattr(getattr(node.test, "left", None), "id", "") == "__name__"
        if not (is_script or isinstance(node, ast.expr | ast.ClassDef | _Function)):
            yield node
            yield from _statements(list(ast.iter_child_nodes(node)))


def _is_same(written: str, declared: str) -> bool:
    (package, _, name), (home, _, own) = written.rpartition("."), declared.rpartition(".")
    return name == own and may_offer(package, home)


def _placed(module: Module, name: str, root: Path) -> App:
    file = root / module.source
    home = _import_root(module, file, root)
    parts = file.relative_to(home).with_suffix("").parts
    place = ".".join(parts).removesuffix(".__init__") if all(map(str.isidentifier, parts)) else module.source
    if home != root and home.name == "src" and len(parts) > 1 and not module.loose:
        # Such a package is installed, and started from beside `src`. Named as a file, it is found either way.
        place, home = module.source, home.parent
    methods = (getattr(node.func, "attr", "") for node in ast.walk(module.tree) if isinstance(node, ast.Call))
    return App(f"{place}:{name}", home.relative_to(root).as_posix(), "frontend" in methods)


def _import_root(module: Module, file: Path, root: Path) -> Path:
    """The folder in which the most of its imports are found; and of those, the first that is no package."""
    imports = [node for node in ast.walk(module.tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    depth = max((getattr(node, "level", 0) for node in imports), default=0)
    names = [alias.name for node in imports if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in imports if isinstance(node, ast.ImportFrom) and not node.level]

    def score(folder: Path) -> tuple[int, bool]:
        places = (folder.joinpath(*name.split(".")) for name in names)
        found = sum(place.is_dir() or place.with_suffix(".py").is_file() for place in places)
        return found, not (folder / "__init__.py").is_file()

    return max([folder for folder in file.parents[depth:] if folder.is_relative_to(root)] or [root], key=score)
