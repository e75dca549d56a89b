"""The graph of `depends` among tools: it has no unknown tool and no cycle, and so an order."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, suggestion
from contractc.ir.graph import cycle_through

_MOST_ERRORS = 50  # Each suggestion looks at every tool.


def check_dependencies(tools: Iterable[ir.Tool], places: Mapping[tuple[str, str], ir.Span]) -> None:
    """`places` says where each tool names each dependency."""
    if faults := list(islice(_faults({tool.full_name: tool for tool in tools}, places), _MOST_ERRORS)):
        raise CompileError(*faults)


def dependency_order(tools: Iterable[ir.Tool]) -> list[ir.Tool]:
    """Each tool after those that it depends on, and otherwise as given."""
    by_name = {tool.full_name: tool for tool in tools}
    groups = ir.components({name: tool.depends for name, tool in by_name.items()})
    return [by_name[name] for group in groups for name in group]


def _faults(tools: Mapping[str, ir.Tool], places: Mapping[tuple[str, str], ir.Span]) -> Iterator[Diagnostic]:
    def fault(code: str, message: str, tool: str, dependency: str) -> Diagnostic:
        return Diagnostic(code, message, "error", tool, places.get((tool, dependency), tools[tool].span))

    graph = {name: tool.depends for name, tool in tools.items()}
    for name, dependencies in graph.items():
        for unknown in (dependency for dependency in dependencies if dependency not in graph):
            sibling = f"{tools[name].cluster}.{unknown}"
            others = (other for other in graph if other != name)
            advice = f" Did you mean `{sibling}`?" if sibling in graph else suggestion(unknown, others)
            advice = advice or " Is its file or module among the sources?"
            yield fault("tool/unknown", f"There is no tool `{unknown}` to depend on.{advice}", name, unknown)
    for group in ir.components(graph):
        if path := cycle_through(group, graph):
            yield fault("tool/cycle", f"Tools depend on each other in a circle: {' -> '.join(path)}.", *path[:2])
