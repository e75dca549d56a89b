"""The sources and targets that a project's files suggest."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

from contractc.commands.init.apps import App, find_apps
from contractc.commands.init.modules import Module, may_offer, read_module
from contractc.driver.plugins import load
from contractc.output.names import MANIFEST
from contractc.paths import CONTRACT, FILE_SUFFIXES, PYTHON, is_passed_over, suffix_of
from contractc.settings import Settings, Target

_ELSEWHERE = frozenset(
    {"node_modules", "site-packages", "__pycache__", "build", "dist", "tests", "test", "migrations", "alembic"}
)
_MODELS = ("pydantic.BaseModel", "pydantic.RootModel", "pydantic.main.BaseModel", "sqlmodel.SQLModel")


@dataclass(frozen=True)
class Survey:
    sources: list[str]
    outputs: dict[str, str]
    """A folder for each target."""
    apps: list[App]
    """The first is among the sources. A client is for one server, so the others are only mentioned."""
    query_package: str | None
    """That of TanStack Query, if the client's project has one."""

    def config(self) -> str:
        lines = ["# `contractc compile` generates the targets below, and `contractc check` fails when they are stale."]
        lines += ["", "sources = [", *(f"    {_quoted(source)}," for source in self.sources), "]"]
        if self.apps:
            first, *others = self.apps
            lines += [f"working_dir = {_quoted(first.working_dir)}  # The folder that the app is started in."]
            if first.serves_frontend:
                lines += ['env = { FASTAPI_ENV = "development" }  # So that it imports before its front end is built.']
            lines += [f"# Another app: {_quoted(app.source)}, in {_quoted(app.working_dir)}." for app in others[:10]]
        lines += ["", "# `contractc emitters` lists the other targets, and the options of each."]
        for target, folder in self.outputs.items():
            lines += [f"[emit.{target}]", f"out = {_quoted(folder)}", *_advised(target)]
        if self.query_package:
            lines += [f"tanstack_query = {_quoted(self.query_package)}  # Query options for each route."]
        return "\n".join(lines) + "\n"


def survey(root: Path) -> Survey:
    files = list(_files(root))
    modules = [module for file in files if file.suffix == PYTHON and (module := read_module(file, root))]
    sources = [file.relative_to(root).as_posix() for file in files if suffix_of(file) == CONTRACT]
    apps = find_apps(modules, root)
    sources += [app.source for app in apps[:1]]
    models = _models(modules)
    packages = {package for module in modules for package in module.packages}
    servers = {name for module in modules for name in module.servers}
    for module in modules:
        top, *rest = parts = module.name.split(".")
        namespaced = module.loose and rest and top in packages and all(map(str.isidentifier, parts))
        source = module.name if namespaced else module.source
        public = (name for name in module.bases if not name.startswith("_") and name not in module.generic)
        has_models = module.has_dataclasses or any((module.name, name) in models for name in public)
        # An app's routes reach the models that a client needs. The others, such as its tables, stay in the backend.
        if module.has_tools or module.extends & servers or (has_models and not apps):
            sources.append(source)
        sources += [f"{source}:{name}" for name in module.servers]
    project = _typescript_project(files)
    queries = re.search(r'"(@tanstack/[a-z]+-query)"', _manifest(project)) if apps and project else None
    return Survey(sorted(sources), _outputs(root, project), apps, queries[1] if queries else None)


def _files(root: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(root):
        if folder != str(root) and ("pyvenv.cfg" in names or MANIFEST in names or "conda-meta" in inner):
            inner.clear()
            continue
        inner[:] = sorted(name for name in inner if name not in _ELSEWHERE and not name.startswith("."))
        files = (Path(folder, name) for name in sorted(names) if suffix_of(name) in FILE_SUFFIXES)
        yield from (f for f in files if str(f).isprintable() and f.is_file() and not is_passed_over(f))


def _models(modules: list[Module]) -> set[tuple[str, str]]:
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
            if may_offer(package, parent_home) and (home, name) not in found:
                found.add((home, name))
                pending.append((home, name))
    return found


def _typescript_project(files: list[Path]) -> Path | None:
    """The likeliest."""
    return min(
        (file.parent for file in files if file.name == "tsconfig.json"),
        key=lambda folder: ('"zod"' not in _manifest(folder), not (folder / "src").is_dir(), len(folder.parts)),
        default=None,
    )


def _outputs(root: Path, project: Path | None) -> dict[str, str]:
    """Zod in the TypeScript project; without one, JSON Schema."""
    if project is None:
        return {"jsonschema": _free(root, root, "schemas")}
    return {"zod": _free(root, project / "src" if (project / "src").is_dir() else project, "contracts")}


def _manifest(project: Path) -> str:
    return (project / "package.json").read_text("utf-8", "replace") if (project / "package.json").is_file() else ""


def _free(root: Path, parent: Path, name: str) -> str:
    """A folder that holds nothing of the user's."""
    folder = parent / name
    while os.path.lexists(folder) and not (folder / MANIFEST).is_file():
        folder = folder.with_name(f"{folder.name}-generated")
    return folder.relative_to(root).as_posix()


def _advised(target: str) -> Iterator[str]:
    """Better options than the defaults, which stay as they are for the projects that rely on them."""
    for option in fields(load(Target(target), Settings(root=Path()))[1].options):
        if advice := option.metadata.get("advised"):
            yield f"{option.name} = {json.dumps(advice[0])}  # {advice[1]}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
