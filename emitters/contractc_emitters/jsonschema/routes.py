"""A route's schemas: each group of its parameters, its body and its replies."""

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.library import Library
from contractc_emitters.jsonschema.types import annotations


def add_route(library: Library, route: ir.Route) -> dict[str, str]:
    """Add a route's schemas, and return the file for each by its name."""
    files = {}

    def add(part: str, type_: ir.Type, notes: Schema) -> str:
        name = f"{route.name}.{part}"
        library.add_root(name, type_, Context(library.contract, route, library.style), {"title": name} | notes)
        files[name] = f"routes/{name}.json"
        return name

    def message(content: ir.Content, schema: str) -> Schema:
        media_type = {"media_type": content.media_type} if content.media_type else {}
        return {"encoding": content.encoding, **media_type, "schema": schema}

    facts: Schema = {"name": route.name, "method": route.method, "path": route.path}
    facts |= {"tags": list(route.tags)} if route.tags else {}
    groups = {"path": route.path_params, "query": route.query, "headers": route.headers, "cookies": route.cookies}
    if parameters := {part: add(part, ref, {}) for part, ref in groups.items() if ref}:
        facts["parameters"] = parameters
    if route.body:
        facts["body"] = {"required": route.body_required} | message(route.body, add("body", route.body.type, {}))
    replies = facts["replies"] = {route.reply.status: message(route.reply.content, f"{route.name}.reply")}
    for reply in route.others:
        # Most routes share their errors, which have files already.
        type_ = reply.content.type
        named = library.contract.by_id[type_.id] if isinstance(type_, ir.Ref) else None
        name = named.name if named and not named.is_part else add(reply.status, type_, annotations(reply.notes))
        replies[reply.status] = message(reply.content, name)
    add("reply", route.reply.content.type, annotations(route.notes) | {"x-route": facts})
    return files
