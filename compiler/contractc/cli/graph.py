"""`contractc graph`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from contractc.cli.compile import compiled
from contractc.cli.console import Console, reporting
from contractc.cli.options import settings_from, source_options

if TYPE_CHECKING:
    from contractc.ir import Tool


def _order(tools: Sequence["Tool"]) -> Iterator[str]:
    return (tool.full_name for tool in tools)


def _mermaid(tools: Sequence["Tool"]) -> Iterator[str]:
    """Nodes are numbered, and labels use entities, so that no name is read as a keyword or as Markdown."""
    ids = {tool.full_name: f"t{number}" for number, tool in enumerate(tools)}
    yield "flowchart TD"
    for name, id_ in ids.items():
        is_plain = all(word.isalnum() for word in name.replace(".", "_").replace("-", "_").split("_"))
        label = name if is_plain else "".join(c if c.isalnum() or c == "." else f"#{ord(c)};" for c in name)
        yield f'  {id_}["{label}"]'
    yield from (f"  {ids[tool.full_name]} --> {ids[other]}" for tool in tools for other in tool.depends)


def _dot(tools: Sequence["Tool"]) -> Iterator[str]:
    """A tool's name holds no quote or backslash."""
    yield "digraph tools {"
    yield from (f'  "{tool.full_name}";' for tool in tools)
    yield from (f'  "{tool.full_name}" -> "{other}";' for tool in tools for other in tool.depends)
    yield "}"


_FORMATS = {"order": _order, "mermaid": _mermaid, "dot": _dot}


@click.command("graph", epilog="\b\nExample:\n  contractc graph tools.contract --format mermaid")
@source_options
@click.option("--format", "format_", type=click.Choice(list(_FORMATS)), default="order", help="What to print.")
@reporting
def graph_command(console: Console, format_: str, **arguments: Any) -> bool:
    """Print the tools' dependency graph.

    The order lists each tool after those that it depends on. In Mermaid and DOT, an arrow leads to a dependency.
    """
    from contractc.passes.dependencies import dependency_order

    tools = dependency_order(compiled(settings_from(**arguments, strict=False), console).contract.tools)
    console.print("".join(f"{line}\n" for line in _FORMATS[format_](tools)))
    return True
