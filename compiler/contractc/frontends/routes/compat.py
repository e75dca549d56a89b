"""All that is known of FastAPI and Starlette, much of it private to them. Neither is imported unless the user has."""

import sys
import typing
from collections.abc import Iterable, Iterator
from typing import Any

from contractc.frontends.functions.signature import EMPTY
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import alternatives, lineage
from contractc.frontends.python.deferred import signature_of
from contractc.frontends.routes.endpoints import Endpoint, Input, Output, Place
from contractc.frontends.routes.holders import declaration_of

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_CONVERTERS = {
    "StringConvertor": "str",
    "PathConvertor": "path",
    "IntegerConvertor": "int",
    "FloatConvertor": "float",
    "UUIDConvertor": "uuid",
}
_PLACES: dict[str, Place] = {"path": "path_params", "query": "query", "header": "headers", "cookie": "cookies"}
_KEYS: tuple[tuple[str, Place], ...] = (("APIKeyQuery", "query"), ("APIKeyCookie", "cookies"))
_READING_BODY = {"body", "json", "form", "stream"}
_WITHOUT_BODY = (204, 205, 304)


def _is(value: object, *names: str) -> bool:
    """Whether it is, or is an instance of, one of these classes of the framework's."""
    return any(name in names and package in ("fastapi", "starlette") for package, name in lineage(value))


def app_in(value: Any) -> Any:
    """The app or router that a value is, under any middleware; otherwise None."""
    for _ in range(100):  # Middleware could hold itself.
        if "fastapi" not in sys.modules or isinstance(value, type) or not callable(value):
            break
        if _is(value, "FastAPI", "APIRouter"):
            return value
        value = getattr(value, "__dict__", {}).get("app")
    return None


def is_factory(value: object) -> bool:
    """Whether it is a function that says it returns an app."""
    returned = _return_annotation(value) if callable(value) and not isinstance(value, type) else None
    return isinstance(returned, type) and _is(returned, "FastAPI", "APIRouter")


def endpoints(app: Any) -> Iterator[Endpoint]:
    """In the order in which the server tries them."""
    return _endpoints(app.routes, "", _standard_errors(app), (app,))


def _endpoints(
    routes: Iterable[Any], prefix: str, errors: tuple[str, ...], apps: tuple[Any, ...]
) -> Iterator[Endpoint]:
    # Since routers are nested, an included route gets its prefix and dependencies from a context around it.
    for route in getattr(sys.modules["fastapi.routing"], "iter_route_contexts", iter)(routes):
        original = getattr(route, "original_route", route)
        path, function = prefix + (getattr(route, "path", None) or ""), getattr(route, "endpoint", None)
        if _is(original, "APIRoute"):
            yield from (_operation(route, method, path, errors) for method in _methods(route))
        elif _is(original, "Mount"):
            inner = app_in(route.app)
            if inner not in apps and route.routes:
                own = _standard_errors(inner) if _is(inner, "FastAPI") else errors
                yield from _endpoints(route.routes, path, own, (*apps, inner or route))
            is_understood = inner or route.routes or _is(route.app, "StaticFiles")
            yield Endpoint(
                function=route.app,
                method="",
                **_address(path + "/{path:path}"),
                is_for_clients=not is_understood,
                unread="a mounted app of another framework",
            )
        elif _is(original, "WebSocketRoute"):
            yield Endpoint(function=function, method="WEBSOCKET", unread="a WebSocket", **_address(path))
        elif _is(original, "Route"):
            is_own = str(getattr(function, "__module__", "")).startswith("fastapi.")  # Such as `/docs`.
            for method in [each for each in _methods(route) if each != "HEAD"] or [""]:
                yield Endpoint(
                    function=function,
                    method=method,
                    **_address(path),
                    is_hidden=not route.include_in_schema,
                    is_for_clients=not is_own,
                    unread="a plain Starlette route, which declares no types",
                )
        else:
            yield Endpoint(function=original, method="OTHER", unread=f"a `{type(original).__name__}`", **_address(path))


def _methods(route: Any) -> list[str]:
    return sorted(route.methods or (), key=lambda each: (_METHODS.index(each) if each in _METHODS else 9, each))


def _address(path: str) -> dict[str, Any]:
    pattern, plain, converters = sys.modules["starlette.routing"].compile_path(path or "/")
    kinds = {name: _CONVERTERS.get(type(each).__name__, "") for name, each in converters.items()}
    return {"path": plain, "pattern": pattern, "converters": kinds}


def _standard_errors(app: Any) -> tuple[str, ...]:
    handlers = getattr(app, "exception_handlers", {})
    replaced = {
        getattr(kind, "__name__", kind)
        for kind, handler in handlers.items()
        if getattr(handler, "__module__", "") != "fastapi.exception_handlers"
    }
    kinds = {"422": "RequestValidationError", "default": "HTTPException"}
    return tuple(status for status, kind in kinds.items() if kind not in replaced)


def _operation(route: Any, method: str, path: str, errors: tuple[str, ...]) -> Endpoint:
    body, dependants = route.body_field, list(_dependants(route.dependant, set()))
    embeds = getattr(route, "_embed_body_fields", False)
    return Endpoint(
        function=route.endpoint,
        method=method,
        **_address(path),
        is_hidden=not route.include_in_schema,
        tags=tuple(dict.fromkeys(str(getattr(tag, "value", tag)) for tag in route.tags)),
        operation_id=route.operation_id or "",
        summary=route.summary or "",
        description=route.description or "",
        is_deprecated=bool(route.deprecated),
        inputs=tuple(given for each in dependants for given in _inputs(each, embeds)),
        embeds_body=embeds,
        body_media_type=body.field_info.media_type if body else "",
        documents_body=not body and "requestBody" in (route.openapi_extra or {}),
        undeclared=frozenset(_undeclared(dependants, method)),
        credentials=tuple(
            (place, each.call.model.name) for each in dependants for kind, place in _KEYS if _is(each.call, kind)
        ),
        outputs=tuple(_outputs(route, method)),
        standard_errors=errors,
    )


def _dependants(dependant: Any, seen: set[int]) -> Iterator[Any]:
    """The endpoint, and then all that it depends on."""
    if id(dependant.call) not in seen:
        seen.add(id(dependant.call))
        yield dependant
        for dependency in dependant.dependencies:
            yield from _dependants(dependency, seen)


def _undeclared(dependants: list[Any], method: str) -> Iterator[str]:
    for each in (each for each in dependants if each.request_param_name and not _is(each.call, "SecurityBase")):
        names = set(getattr(getattr(declaration_of(each.call), "__code__", None), "co_names", ()))
        # An endpoint may hand its request to a library. A dependency most often wants only its headers.
        if method in ("POST", "PUT", "PATCH") and (each is dependants[0] or names & _READING_BODY):
            yield "body"
        if "query_params" in names:
            yield "query"


def _inputs(dependant: Any, embeds_body: bool) -> Iterator[Input]:
    # Older versions spread a form's model only when it is the whole body.
    embeds_models = embeds_body and not hasattr(sys.modules["fastapi.dependencies.utils"], "_get_form_models")
    for group in (*_PLACES, "body"):
        for field in getattr(dependant, f"{group}_params"):
            info = field.field_info
            in_body: Place = "file" if _is(info, "File") else "form" if _is(info, "Form") else "json"
            yield Input(
                _PLACES.get(group, in_body),
                field.name,
                getattr(field, "validation_alias", None) or field.alias,
                info,
                dependant.call,
                is_embedded=bool(getattr(info, "embed", False)) or (group == "body" and embeds_models),
                hyphenates=getattr(info, "convert_underscores", False),
                is_hidden=not getattr(info, "include_in_schema", True),
            )


def _outputs(route: Any, method: str) -> Iterator[Output]:
    status = str(int(route.status_code or 200))
    declared = {str(getattr(code, "value", code)): each for code, each in route.responses.items()}
    # An endpoint that builds its own response can say what that holds only under `responses`.
    model = route.response_model or declared.get(status, {}).get("model")
    if method == "HEAD" or int(status) in _WITHOUT_BODY:
        yield Output(status, "empty")
    elif getattr(route, "is_sse_stream", False) and _makes_events(route):
        message = "A `ServerSentEvent` is sent unchecked and without aliases, so the events are not typed. "
        yield Output(status, "events", loss=message + "Yield only the items themselves.")
    elif getattr(route, "is_sse_stream", False) or getattr(route, "is_json_stream", False):
        encoding = "events" if route.is_sse_stream else "json-lines"
        yield Output(status, encoding, route.stream_item_type or Any, **_dumping(route))
    else:
        yield _by_class(route, status, model)
    for code, each in declared.items():
        if code != status and code in map(str, _WITHOUT_BODY):
            yield Output(code, "empty", description=each.get("description") or "")
        elif code != status and each.get("model"):
            yield Output(code, "json", each["model"], description=each.get("description") or "")


def _makes_events(route: Any) -> bool:
    """Whether events are yielded beside typed items."""
    names = getattr(getattr(route.endpoint, "__code__", None), "co_names", ())
    is_declared = any(_is(each, "ServerSentEvent") for each in alternatives(route.stream_item_type))
    return route.stream_item_type is not None and (is_declared or "ServerSentEvent" in names)


def _by_class(route: Any, status: str, model: Any) -> Output:
    returned, chosen = _return_annotation(route.endpoint), getattr(route.response_class, "value", route.response_class)
    is_built = isinstance(returned, type) and _is(returned, "Response")
    # A bare `Response` says less than the route's own class, or its model.
    # That of JSON says nothing, since it is often the default of a whole app.
    is_chosen = chosen is route.response_class and not _is(chosen, "JSONResponse")
    is_bare = is_built and returned.__name__ == "Response" and (model or is_chosen)
    cls = returned if is_built and not is_bare else chosen
    media_type = getattr(cls, "media_type", None) or ""
    if any(name == "EventSourceResponse" for _, name in lineage(cls)):
        return Output(status, "events")
    if _is(cls, "StreamingResponse", "FileResponse"):
        return Output(status, "binary" if _is(cls, "FileResponse") else "stream", media_type=media_type)
    if not media_type.endswith("json"):
        encoding = "text" if media_type.startswith("text/") else "binary" if media_type else "any"
        return Output(status, encoding, str if encoding == "text" else Any, media_type)
    if model not in (None, Any):
        dumping = _dumping(route) if route.response_model and not is_built else {}
        return Output(status, "json", model, **dumping)
    return Output(status, "json", None) if returned is None else Output(status, "json" if is_built else "any")


def _return_annotation(function: Any) -> Any:
    """None only for `-> None`."""
    try:
        written = signature_of(function).return_annotation
        utils = sys.modules["fastapi.dependencies.utils"]
        returned = Any if written is EMPTY else utils.get_typed_return_annotation(function)
    except Exception:  # Beside a `response_model`, FastAPI never evaluates it.
        return Any
    returned = typing.get_args(returned)[0] if typing.get_origin(returned) is typing.Annotated else returned
    return None if returned is type(None) else returned


def _dumping(route: Any) -> dict[str, Any]:
    left_out = {name: getattr(route, f"response_model_exclude_{name}") for name in ("none", "unset", "defaults")}
    words = [name.title() for name, is_set in left_out.items() if is_set]
    words += [] if route.response_model_by_alias else ["Aliases"]
    name = f"ReplyWithout{'Or'.join(words)}" if words else "Reply"
    return {
        "transport": Transport(name, route.response_model_by_alias, *left_out.values()),
        "include": route.response_model_include,
        "exclude": route.response_model_exclude,
    }
