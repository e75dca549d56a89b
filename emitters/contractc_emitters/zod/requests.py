"""Input schemas that fill in no defaults, so that the backend still sees which fields a request set.

A definition that parses requests in another way than responses becomes two before anything is printed. It becomes
three if it fills defaults in on its own, and also stands inside an object that must not.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

from contractc.api import ir


def for_requests(contract: ir.Contract, *, omit: bool) -> ir.Contract:
    """With `omit`, only a tool's own arguments are filled in."""
    return _Split(contract, omit).contract()


class _Split:
    def __init__(self, contract: ir.Contract, omit: bool) -> None:
        self._source = contract
        inputs = [definition for definition in contract.definitions if "input" in definition.views]
        self._uses = {definition.id: ir.references(definition.type) for definition in inputs}
        users: dict[str, list[str]] = {}
        for id_, used in self._uses.items():
            for other in used:
                users.setdefault(other, []).append(id_)
        parameters = {ref.id for tool in contract.tools for ref in (tool.args, tool.context) if ref}
        sent = (id_ for route in contract.routes for type_ in _sent(route).values() for id_ in ir.references(type_))
        routed = _closure(sent, self._uses)
        defaulted = {definition.id for definition in inputs if _has_defaults(definition.type)}

        self._exact = {
            d.id
            for d in inputs
            if d.reads_fields_set
            or d.id in routed
            or _is_ambiguous(d.type, contract)
            or ((omit or _is_patch(d.type)) and not (d.tool and d.id in parameters))
        }
        """Nothing is filled in these, at any depth."""
        self._changed = _closure(self._exact & _closure(defaulted, users), users)
        """These parse a request in another way than a response."""
        self._filling = _closure(defaulted, users, self._exact)
        """These fill something into a request, when they stand on their own."""
        self._names = {_folded(name) for d in contract.definitions for name in (d.name, *d.aliases)}

    def contract(self) -> ir.Contract:
        if not self._changed:
            return self._source
        nested = (used for id_ in self._exact for used in self._uses[id_])
        unfilled = _closure(nested, self._uses, self._uses.keys() - self._filling)
        definitions = []
        for definition in self._source.definitions:
            definitions += self._views(definition) if definition.id in self._changed else [definition]
            if definition.id in unfilled:
                name = self._fresh(f"{definition.name}Unfilled")
                definitions.append(
                    _copy(definition, self._unfilled_id(definition.id), name, self._unfilled(definition))
                )
        tools = []
        for tool in self._source.tools:
            tools.append(self._tool(tool))
            if arguments := self._arguments(tool):
                definitions.append(arguments)
                tools[-1] = replace(tools[-1], args=ir.Ref(arguments.id))
        return ir.Contract(tuple(definitions), tuple(tools), tuple(map(self._route, self._source.routes)))

    def _views(self, definition: ir.Definition) -> list[ir.Definition]:
        id_ = self._request_id(definition.id)
        type_ = self._unfilled(definition) if definition.id in self._exact else self._request(definition.type)
        if definition.aliases:
            first, *others = definition.aliases
            return [replace(definition, aliases=tuple(others)), _copy(definition, id_, first, type_)]
        request = _copy(definition, id_, definition.name, type_)
        if "output" not in definition.views:
            return [request]
        return [request, replace(definition, name=self._fresh(f"{definition.name}Output"))]

    def _tool(self, tool: ir.Tool) -> ir.Tool:
        parts: dict[str, Any] = {
            part: self._request(type_)
            for part, type_ in ir.tool_types(tool).items()
            if part in ("args", "resume", "context")
        }
        predicates = (
            replace(one, parameters=tuple(replace(f, type=self._request(f.type)) for f in one.parameters))
            for one in tool.predicates
        )
        return replace(tool, **parts, predicates=tuple(predicates))

    def _route(self, route: ir.Route) -> ir.Route:
        parts: dict[str, Any] = {part: self._request(type_) for part, type_ in _sent(route).items()}
        if route.body:
            parts["body"] = replace(route.body, type=parts["body"])
        return replace(route, **parts)

    def _arguments(self, tool: ir.Tool) -> ir.Definition | None:
        """A model that stands for a tool's parameters is filled in as they would be, though not under its own name."""
        model = self._source.by_id[tool.args.id]
        if model.id not in self._exact or model.reads_fields_set or not _has_defaults(model.type):
            return None
        name = self._fresh(f"{model.name}Args")
        return replace(_copy(model, f"{model.id} {name}", name, self._request(model.type)), tool=tool.full_name)

    def _request_id(self, id_: str) -> str:
        return f"{id_} request" if id_ in self._changed else id_

    def _unfilled_id(self, id_: str) -> str:
        return f"{id_} unfilled" if id_ in self._filling else self._request_id(id_)

    def _request(self, type_: ir.Type) -> ir.Type:
        return _relinked(type_, self._request_id)

    def _unfilled(self, definition: ir.Definition) -> ir.Type:
        def without_defaults(node: ir.Type) -> ir.Type:
            if not isinstance(node, ir.Object):
                return node
            return replace(node, fields=tuple(replace(field, default=None) for field in node.fields))

        return ir.transform(_relinked(definition.type, self._unfilled_id), without_defaults)

    def _fresh(self, name: str) -> str:
        while _folded(name) in self._names:
            name += "Type"
        self._names.add(_folded(name))
        return name


def _sent(route: ir.Route) -> dict[str, ir.Type]:
    """The types of what is sent to a route."""
    replies = {"reply", *(reply.status for reply in route.others)}
    return {part: type_ for part, type_ in ir.route_types(route).items() if part not in replies}


def _is_patch(type_: ir.Type) -> bool:
    node = ir.object_of(type_)
    return node is not None and not any(field.required for field in node.fields)


def _is_ambiguous(type_: ir.Type, contract: ir.Contract) -> bool:
    """Whether it has a union in which a default, once filled in, may make the backend choose another member."""
    for union in ir.walk(type_):
        if type(union) is ir.Union and not union.tag and ir.references(union):
            for a, b in combinations(_objects(union, contract, set()), 2):
                ways = _takes_least(a, b) + _takes_least(b, a)
                # Pydantic prefers the member that reads more keys, unless a validator runs first.
                if ways == 2 or (ways and ir.has_steps(union, contract.by_id)):
                    return True
    return False


def _objects(type_: ir.Type, contract: ir.Contract, seen: set[int]) -> Iterator[ir.Object]:
    node = contract.resolve(type_)
    if id(node) not in seen:
        seen.add(id(node))
        if isinstance(node, ir.Object):
            yield node
        for member in node.members if isinstance(node, ir.Union) else ():
            yield from _objects(member, contract, seen)


def _takes_least(ours: ir.Object, theirs: ir.Object) -> bool:
    """Whether an object whose tag is optional may take what another does."""
    types = {field.key: field.type for field in theirs.fields}
    has_optional_tag = any(field.default and isinstance(field.type, ir.Literal) for field in ours.fields)
    required = (field for field in ours.fields if field.required)
    return has_optional_tag and all(f.key in types and not _are_disjoint(f.type, types[f.key]) for f in required)


def _are_disjoint(a: ir.Type, b: ir.Type) -> bool:
    return isinstance(a, ir.Literal) and isinstance(b, ir.Literal) and set(a.values).isdisjoint(b.values)


def _has_defaults(type_: ir.Type) -> bool:
    node = ir.object_of(type_)
    return node is not None and any(field.default is not None for field in node.fields)


def _copy(definition: ir.Definition, id_: str, name: str, type_: ir.Type) -> ir.Definition:
    return replace(definition, id=id_, name=name, type=type_, views=("input",), aliases=())


def _relinked(type_: ir.Type, new_id: Callable[[str], str]) -> ir.Type:
    return ir.transform_all(type_, lambda node: ir.Ref(new_id(node.id)) if isinstance(node, ir.Ref) else node)


def _closure(starts: Iterable[str], edges: Mapping[str, list[str]], barred: Iterable[str] = ()) -> set[str]:
    """The starts and all that they lead to, without entering anything that is barred."""
    barred, found, pending = set(barred), set(), list(starts)
    while pending:
        if (id_ := pending.pop()) not in found and id_ not in barred:
            found.add(id_)
            pending += edges.get(id_, ())
    return found


def _folded(name: str) -> str:
    return name.replace("_", "").casefold()
