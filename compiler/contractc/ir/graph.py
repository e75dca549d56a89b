"""Dependency order and reachability, in linear time and without recursion."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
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


def reachable(starts: Iterable[Node], edges: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that they lead to, each once, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for target in edges(node):
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def cycle_through(group: Sequence[Node], graph: Mapping[Node, Iterable[Node]]) -> list[Node]:
    """A shortest way from the first node of a component back to it, with both ends; empty if there is none."""
    start, inside = group[0], set(group)
    came_from: dict[Node, Node] = {}
    queue = [start]
    for node in queue:
        for target in graph[node]:
            if target == start:
                path = [start, node]
                while path[-1] != start:
                    path.append(came_from[path[-1]])
                return path[::-1]
            if target in inside and target not in came_from:
                came_from[target] = node
                queue.append(target)
    return []
