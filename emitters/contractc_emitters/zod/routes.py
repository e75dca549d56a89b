"""A route's entry: the call of `defineRoute`, with its schemas, and the helpers that write and read its messages."""

from contractc.api import ir, layout, loss
from contractc_emitters.zod import syntax
from contractc_emitters.zod.schemas import Schemas
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc

_GROUPS = {"path": "path_params", "query": "query", "headers": "headers", "cookies": "cookies"}
_WRITERS = {"json": "jsonBody", "form": "formBody", "multipart": "multipartBody", "text": "textBody"}
_READERS = {"json": "jsonReply", "json-lines": "linesReply", "events": "eventsReply"}
_UNTYPED_READERS = {"empty": "emptyReply", "text": "textReply", "binary": "binaryReply", "stream": "streamReply"}


def entry(scope: Scope, route: ir.Route) -> Doc:
    """Whatever has its default value is left out."""
    _report_losses(scope, route)
    owner = ir.Definition("", "", "", route.name, route.module, ir.Unknown(), ("input",), span=route.span)
    printer = Schemas(scope, owner, {})
    groups = [(name, printer.loaded(ref).doc) for name, own in _GROUPS.items() if (ref := getattr(route, own))]
    body = route.body if _can_have_body(route) else None
    members = {
        "method": syntax.string(route.method),
        "path": syntax.string(route.path),
        "slashed": syntax.value(route.slashed) if route.slashed else None,
        "params": syntax.record(groups) if groups else None,
        "body": _writer(printer, body) if body else None,
        "bodyOptional": "true" if body and not route.body_required else None,
        "status": route.reply.status if route.reply.status.isdecimal() and route.reply.status != "200" else None,
        "reply": _reader(printer, route.reply.content),
        "others": _others(printer, route.others) if route.others else None,
    }
    given = ((name, doc) for name, doc in members.items() if doc is not None)
    made = syntax.hugging_call(scope.helper("defineRoute"), syntax.record(given, edge=layout.HARD_LINE))
    scope.uses_zod |= syntax.uses_zod(made)
    return made


def notes(route: ir.Route) -> ir.Notes:
    """What an editor shows for the route's function."""
    parts = (route.notes.title, route.notes.description, f"`{route.method} {route.path}`")
    return ir.Notes("\n\n".join(filter(None, map(str.strip, parts))), deprecated=route.notes.deprecated)


def _writer(printer: Schemas, body: ir.Content) -> Doc:
    media_type = [syntax.string(body.media_type)] if body.media_type and body.encoding != "any" else []
    if body.encoding in _WRITERS:
        return syntax.call(printer.scope.helper(_WRITERS[body.encoding]), printer.loaded(body.type).doc, *media_type)
    return syntax.call(printer.scope.helper("anyBody" if body.encoding == "any" else "binaryBody"), *media_type)


def _reader(printer: Schemas, content: ir.Content) -> Doc:
    if content.encoding not in _READERS:
        return f"{printer.scope.helper(_UNTYPED_READERS.get(content.encoding, 'anyReply'))}()"
    is_typed = content.encoding != "events" or not isinstance(content.type, ir.Unknown)
    schemas = [printer.loaded(content.type).doc] if is_typed else []
    return syntax.call(printer.scope.helper(_READERS[content.encoding]), *schemas)


def _others(printer: Schemas, replies: tuple[ir.Reply, ...]) -> Doc:
    lines: list[Doc] = []
    for reply in replies:
        type_ = {"json": reply.content.type, "text": ir.String(), "empty": ir.Null()}.get(reply.content.encoding)
        key = str(int(reply.status)) if reply.status.isdecimal() else syntax.object_key(reply.status)
        lines += syntax.doc_comment(reply.notes, printer.plan.options.width - 4)
        lines.append([key, ": ", printer.loaded(type_ or ir.Unknown()).doc, ","])
    return syntax.block(lines)


def _can_have_body(route: ir.Route) -> bool:
    return route.method not in ("GET", "HEAD")


def _report_losses(scope: Scope, route: ir.Route) -> None:
    """What `fetch` cannot do."""
    contract = scope.plan.contract
    if route.method in ("CONNECT", "TRACE", "TRACK"):
        message = f"`fetch` refuses the method {route.method}, so a call fails. Leave it out with `routes.exclude`."
        scope.losses.append(loss("route", message, route))
    if route.body and not _can_have_body(route):
        message = f"`fetch` cannot send a body with {route.method}, so the client takes none. "
        scope.losses.append(loss("route", message + "Use POST, or declare the values with `Query()`.", route))
    headers = route.headers and contract.resolve(route.headers)
    for field in headers.fields if isinstance(headers, ir.Object) else ():
        if isinstance(contract.resolve(ir.without_null(field.type) or field.type), ir.Array | ir.Tuple):
            message = "`fetch` cannot repeat a header, so the client sends no list of more than one item. "
            scope.losses.append(loss("route", message + "Take one text, and split it at its commas.", route, field))
