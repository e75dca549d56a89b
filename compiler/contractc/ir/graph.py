"""Dependency order, in linear time and without recursion."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def components(graph: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """Group nodes that depend on each other, dependencies first and otherwise in the order given.

    Edges that leave the graph are ignored. A group of one is a cycle only if its node depends on itself.
    """
    position = {node: index for index, node in enumerate(graph)}
    low: dict[Node, int] = {}
    done: set[Node] = set()
    stack: list[Node] = []
    groups: list[list[Node]] = []
    trail: list[tuple[Node, int, Iterator[Node]]] = []

    def enter(node: Node) -> None:
        low[node] = len(stack)
        trail.append((node, len(stack), iter(graph[node])))
        stack.append(node)

    for root in graph:
        if root not in low:
            enter(root)
        while trail:
            node, depth, edges = trail[-1]
            for target in edges:
                if target in position and target not in low:
                    enter(target)
                    break
                if target in position and target not in done:
                    low[node] = min(low[node], low[target])
            else:
                trail.pop()
                if low[node] == depth:
                    groups.append(sorted(stack[depth:], key=position.__getitem__))
                    done.update(stack[depth:])
                    del stack[depth:]
                else:
                    low[trail[-1][0]] = min(low[trail[-1][0]], low[node])
    return groups
