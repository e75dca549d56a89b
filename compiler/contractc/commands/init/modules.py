"""What one Python file shows of itself, when it is parsed."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from contractc.output.names import is_marked
from contractc.text import python_tree

_DECLARERS = (
    "contractc.tool",
    "langchain.tools.tool",
    "langchain_core.tools.tool",
    "agents.function_tool",
    "strands.tool",
)
_TOOL_CLASSES = ("BaseTool", "StructuredTool", "Tool")
_AGENT_PACKAGES = ("pydantic_ai.", "agents.", "google.adk.", "llama_index.", "strands.")
_SERVERS = ("FastMCP", "MCPServer")


@dataclass
class Module:
    source: str
    name: str
    """Dotted, from the project's folder."""
    tree: ast.Module
    imported: dict[str, str] = field(default_factory=dict)
    """What each imported name stands for."""
    bases: dict[str, list[str]] = field(default_factory=dict)
    """Of each class, spelled out through the module's imports."""
    generic: set[str] = field(default_factory=set)
    has_tools: bool = False
    has_dataclasses: bool = False
    """Of Pydantic's."""
    servers: list[str] = field(default_factory=list)
    extends: set[str] = field(default_factory=set)
    """The imported objects that it adds tools to, which may be servers."""
    packages: set[str] = field(default_factory=set)
    """The top-level names that it needs to be importable."""
    loose: bool = False
    """Whether its folder has no `__init__.py`, so that its path alone does not give its name."""

    def spelled(self, node: ast.expr) -> str:
        """The dotted name of what an expression names, subscripts or calls."""
        match node:
            case ast.Name():
                return self.imported.get(node.id, f"{self.name}.{node.id}")
            case ast.Attribute():
                return f"{self.spelled(node.value)}.{node.attr}"
            case ast.Subscript(value=inner) | ast.Call(func=inner):
                return self.spelled(inner)
            case _:
                return ""


def may_offer(imported: str, home: str) -> bool:
    """Whether a module, as an import names it, may have what is declared in the module `home`.

    A package may re-export the names of its modules, and imports may start at a folder below the project's.
    """
    return f".{imported}." in f".{home}."


def read_module(file: Path, root: Path) -> Module | None:
    tree = python_tree(file)
    if tree is None or is_marked(file):
        return None
    parts = file.relative_to(root).with_suffix("").parts
    module = Module(file.relative_to(root).as_posix(), ".".join(parts).removesuffix(".__init__"), tree)
    module.loose = not file.with_name("__init__.py").is_file()
    spelled = module.spelled
    for name, meaning, relative in _imports(tree, parts):
        module.imported[name] = meaning
        if module.loose or not relative:
            module.packages.add(meaning.partition(".")[0])

    added_to: set[str] = set()
    agents: set[str] = set()
    for statement in tree.body:
        if isinstance(statement, ast.ClassDef):
            module.bases[statement.name] = bases = [spelled(base) for base in statement.bases]
            if getattr(statement, "type_params", None) or "typing.Generic" in bases:
                module.generic.add(statement.name)  # It is compiled where it is used.
        match statement:
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef():
                decorators = [spelled(decorator) for decorator in _decorators(statement)]
                added_to |= {name.rpartition(".")[0] for name in decorators if name.endswith((".tool", ".tool_plain"))}
                is_tool = any(map(_is_langchain, module.bases.get(statement.name, ())))
                if not statement.name.startswith("_"):
                    module.has_tools |= is_tool or any(name in _DECLARERS for name in decorators)
                    module.has_dataclasses |= "pydantic.dataclasses.dataclass" in decorators
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Call() as call)
            ):
                if spelled(call).rpartition(".")[2] in _SERVERS:
                    module.servers.append(name)
                module.has_tools |= not name.startswith("_") and _is_langchain(spelled(call))
                if not name.startswith("_") and spelled(call).startswith(_AGENT_PACKAGES):
                    agents.add(f"{module.name}.{name}")
                    module.has_tools |= any(each.arg in ("tools", "toolsets") for each in call.keywords)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=server, attr="add_tool"))):
                added_to.add(spelled(server))
    module.has_tools |= not agents.isdisjoint(added_to)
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
            package = list(parts[: -node.level]) if node.level else []
            package += [node.module] if node.module else []
            for alias in node.names:
                yield alias.asname or alias.name, ".".join([*package, alias.name]), node.level > 0
