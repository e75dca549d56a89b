"""Drafting a config from what a project holds. Its code is parsed, never run."""

import ast
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from contractc.output.names import MANIFEST, is_marked
from contractc.paths import CONTRACT, PYTHON, SOURCE_SUFFIXES, is_passed_over
from contractc.text import python_tree

_ELSEWHERE = frozenset(
    {"node_modules", "site-packages", "__pycache__", "build", "dist", "tests", "test", "migrations", "alembic"}
)
_MODELS = ("pydantic.BaseModel", "pydantic.RootModel", "pydantic.main.BaseModel", "sqlmodel.SQLModel")
_DECLARERS = ("pydantic.dataclasses.dataclass", "contractc.tool", "langchain.tools.tool", "langchain_core.tools.tool")
_TOOL_CLASSES = ("BaseTool", "StructuredTool", "Tool")
_ADVISED = {
    "zod": [
        'input_defaults = "omit"  # A parsed request holds only the fields that its caller set.',
        'rule_errors = "field"  # A form shows the message of a rule under the last field that it reads.',
    ]
}
"""Better options than the defaults, which stay as they are for the projects that rely on them."""
_SERVERS = ("FastMCP", "MCPServer")


@dataclass
class _Module:
    source: str
    name: str
    """Dotted, from the project's folder."""
    bases: dict[str, list[str]] = field(default_factory=dict)
    """Of each class, spelled out through the module's imports."""
    generic: set[str] = field(default_factory=set)
    declares: bool = False
    """Whether it makes a tool, or a model by a decorator."""
    servers: list[str] = field(default_factory=list)
    extends: set[str] = field(default_factory=set)
    """The imported objects that it adds tools to, which may be servers."""
    packages: set[str] = field(default_factory=set)
    """The top-level names that it needs to be importable."""
    loose: bool = False
    """Whether its folder has no `__init__.py`, so that its path alone does not give its name."""


@dataclass(frozen=True)
class Survey:
    sources: list[str]
    outputs: dict[str, str]
    """A folder for each target."""

    def config(self) -> str:
        lines = ["# `contractc compile` generates the targets below, and `contractc check` fails when they are stale."]
        lines += ["", "sources = [", *(f"    {_quoted(source)}," for source in self.sources), "]"]
        lines += ["", "# `contractc emitters` lists the other targets, and the options of each."]
        for target, folder in self.outputs.items():
            lines += [f"[emit.{target}]", f"out = {_quoted(folder)}", *_ADVISED.get(target, ())]
        return "\n".join(lines) + "\n"


def survey(root: Path) -> Survey:
    files = list(_files(root))
    modules = [module for file in files if file.suffix == PYTHON and (module := _module(file, root))]
    sources = [file.relative_to(root).as_posix() for file in files if file.suffix == CONTRACT]
    models = _models(modules)
    packages = {package for module in modules for package in module.packages}
    servers = {name for module in modules for name in module.servers}
    for module in modules:
        top, *rest = parts = module.name.split(".")
        namespaced = module.loose and rest and top in packages and all(map(str.isidentifier, parts))
        source = module.name if namespaced else module.source
        public = (name for name in module.bases if not name.startswith("_") and name not in module.generic)
        if module.declares or module.extends & servers or any((module.name, name) in models for name in public):
            sources.append(source)
        sources += [f"{source}:{name}" for name in module.servers]
    return Survey(sorted(sources), _outputs(root, files))


def _files(root: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        if folder != str(root) and ("pyvenv.cfg" in names or MANIFEST in names or "conda-meta" in inner):
            inner.clear()
            continue
        inner[:] = sorted(name for name in inner if name not in _ELSEWHERE and not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if name.endswith((*SOURCE_SUFFIXES, ".json")))
        yield from (f for f in files if str(f).isprintable() and f.is_file() and not is_passed_over(f))


def _module(file: Path, root: Path) -> _Module | None:
    tree = python_tree(file)
    if tree is None or is_marked(file):
        return None
    parts = file.relative_to(root).with_suffix("").parts
    module = _Module(file.relative_to(root).as_posix(), ".".join(parts).removesuffix(".__init__"))
    module.loose = not file.with_name("__init__.py").is_file()
    imported = {}
    for name, meaning, relative in _imports(tree, parts):
        imported[name] = meaning
        if module.loose or not relative:
            module.packages.add(meaning.partition(".")[0])

    def spelled(node: ast.expr) -> str:
        match node:
            case ast.Name():
                return imported.get(node.id, f"{module.name}.{node.id}")
            case ast.Attribute():
                return f"{spelled(node.value)}.{node.attr}"
            case ast.Subscript(value=inner) | ast.Call(func=inner):
                return spelled(inner)
            case _:
                return ""

    added_to: set[str] = set()
    for statement in tree.body:
        if isinstance(statement, ast.ClassDef):
            module.bases[statement.name] = bases = [spelled(base) for base in statement.bases]
            if getattr(statement, "type_params", None) or "typing.Generic" in bases:
                module.generic.add(statement.name)  # It is compiled where it is used.
        match statement:
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                decorators = [spelled(decorator) for decorator in _decorators(statement)]
                added_to |= {name.removesuffix(".tool") for name in decorators if name.endswith(".tool")}
                is_tool = any(map(_is_langchain, module.bases.get(statement.name, ())))
                if not statement.name.startswith("_"):
                    module.declares |= is_tool or any(name in _DECLARERS for name in decorators)
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Call() as call)
            ):
                module.servers += [name] * (spelled(call).rpartition(".")[2] in _SERVERS)
                module.declares |= not name.startswith("_") and _is_langchain(spelled(call))
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=server, attr="add_tool"))):
                added_to.add(spelled(server))
    module.extends = {name.rpartition(".")[2] for name in added_to} - set(module.servers)
    return module


def _decorators(statement: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[ast.expr]:
    """Its own, and those of its methods."""
    yield from statement.decorator_list
    for member in statement.body if isinstance(statement, ast.ClassDef) else ():
        yield from getattr(member, "decorator_list", ())


def _is_langchain(name: str) -> bool:
    """Whether it is one of LangChain's classes of tools, or makes an instance of one."""
    return name.startswith("langchain") and name.removesuffix(".from_function").rpartition(".")[2] in _TOOL_CLASSES


def _imports(tree: ast.Module, parts: tuple[str, ...]) -> Iterator[tuple[str, str, bool]]:
    """Each name, what it stands for, and whether the import was relative."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, alias.name if alias.asname else top, False
        elif isinstance(node, ast.ImportFrom):
            package = [*parts[: -node.level], *filter(None, [node.module])]
            for alias in node.names:
                yield alias.asname or alias.name, ".".join([*package, alias.name]), node.level > 0


def _models(modules: list[_Module]) -> set[tuple[str, str]]:
    """The module and name of each class that descends from a Pydantic model."""
    heirs: dict[str, list[tuple[str, str, str]]] = {}
    for module in modules:
        for name, bases in module.bases.items():
            for base in bases:
                package, _, last = base.rpartition(".")
                heirs.setdefault(base if base in _MODELS else last, []).append((package, module.name, name))
    pending = [(home, name) for base in _MODELS for _, home, name in heirs.get(base, ())]
    found = set(pending)
    while pending:
        parent_home, parent = pending.pop()
        for package, home, name in heirs.get(parent, ()):
            # A base may be imported from a package that re-exports it, and under `src` its name starts part-way.
            if f".{package}." in f".{parent_home}." and (home, name) not in found:
                found.add((home, name))
                pending.append((home, name))
    return found


def _outputs(root: Path, files: list[Path]) -> dict[str, str]:
    """Zod in the likeliest TypeScript project; without one, JSON Schema."""
    projects = [file.parent for file in files if file.name == "tsconfig.json"]
    if not projects:
        return {"jsonschema": _free(root, root, "schemas")}
    project = min(
        projects, key=lambda folder: (not _uses_zod(folder), not (folder / "src").is_dir(), len(folder.parts))
    )
    return {"zod": _free(root, project / "src" if (project / "src").is_dir() else project, "contracts")}


def _uses_zod(project: Path) -> bool:
    return (project / "package.json").is_file() and b'"zod"' in (project / "package.json").read_bytes()


def _free(root: Path, parent: Path, name: str) -> str:
    """A folder that holds nothing of the user's."""
    folder = parent / name
    while os.path.lexists(folder) and not (folder / MANIFEST).is_file():
        folder = folder.with_name(f"{folder.name}-generated")
    return folder.relative_to(root).as_posix()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
