"""Which endpoints become routes, and what each is called."""

import re
from collections.abc import Iterator, Mapping, Sequence

from contractc.diagnostics import error, suggestion
from contractc.frontends.routes.endpoints import Endpoint
from contractc.ir.tools import pascal_case
from contractc.settings.choices import RouteChoice

_PARAMETER = re.compile(r"\{(\w+)\}")
_EXAMPLES = (
    {"path": "{}", "int": "9081726354", "float": "9081726354", "uuid": "f" * 32},
    {"path": "{}/{}", "int": "9081726354", "float": "9081726354.5", "uuid": "ffffffff-ffff-ffff-ffff-ffffffffffff"},
)
"""Values for each converter. Only a pattern as wide as its own is likely to match both, or the `{}` of any other."""


def is_chosen(endpoint: Endpoint, choice: RouteChoice) -> bool:
    is_included = not choice.include or any(_matches(entry, endpoint) for entry in choice.include)
    is_excluded = any(_matches(entry, endpoint) for entry in choice.exclude)
    return is_included and not is_excluded and (choice.hidden or not endpoint.is_hidden)


def check_choice(choice: RouteChoice, endpoints: Sequence[Endpoint]) -> None:
    """A misspelt entry would leave routes in or out with no word of why."""
    for entry in choice.include:  # What `exclude` names may be served only in some environments.
        if not any(_matches(entry, endpoint) for endpoint in endpoints):
            hint = suggestion(entry, [tag for endpoint in endpoints for tag in endpoint.tags])
            hint = " A path is matched whole, so end a prefix with `*`." if entry.startswith("/") else hint
            raise error("config/routes", f"`routes.include` lists `{entry}`, which no route has.{hint}")


def _matches(entry: str, endpoint: Endpoint) -> bool:
    if not entry.startswith("/"):
        return entry in endpoint.tags
    return re.fullmatch(".*".join(map(re.escape, entry.split("*"))), endpoint.path) is not None


def shadows(endpoints: Sequence[Endpoint]) -> dict[Endpoint, Endpoint]:
    """For each endpoint of one app that never runs, the earlier one that takes its requests."""
    found = {}
    by_prefix: dict[str, list[Endpoint]] = {}  # By the folder before the first parameter.
    for endpoint in endpoints:
        examples = [_example(endpoint, values) for values in _EXAMPLES]
        folders = (examples[0][: slash.start()] for slash in re.finditer("/|$", examples[0]))
        for rival in (each for folder in folders for each in by_prefix.get(folder, ())):
            if rival.method in ("", endpoint.method) and all(map(rival.pattern.match, examples)):
                found[endpoint] = rival
                break
        fixed = endpoint.path.partition("{")[0]
        by_prefix.setdefault(fixed.rpartition("/")[0] if endpoint.converters else fixed, []).append(endpoint)
    return found


def _example(endpoint: Endpoint, values: Mapping[str, str]) -> str:
    path = endpoint.path
    for name, converter in endpoint.converters.items():
        path = path.replace(f"{{{name}}}", values.get(converter, "{}"))
    return path


def names(endpoints: Sequence[Endpoint]) -> dict[Endpoint, str]:
    """Of two that want one name, the later gets the words of its path or method that differ, and never a counter."""
    ranked = sorted(endpoints, key=lambda each: (bool(each.unread), not each.operation_id, each.is_hidden))
    holders: dict[str, Endpoint] = {}
    for endpoint in ranked:
        holders.setdefault(_wanted(endpoint).casefold(), endpoint)
    chosen, taken = {}, set(holders)
    for endpoint in ranked:
        name = _wanted(endpoint)
        if (holder := holders[name.casefold()]) is not endpoint:
            name = next(each for each in _longer(name, endpoint, holder) if each.casefold() not in taken)
            taken.add(name.casefold())
        chosen[endpoint] = name
    return chosen


def _wanted(endpoint: Endpoint) -> str:
    function = getattr(endpoint.function, "func", endpoint.function)
    words = pascal_case(endpoint.operation_id or getattr(function, "__name__", type(function).__name__))
    if not words.isidentifier():
        words = endpoint.method.title() + "".join(letter for letter in words if f"_{letter}".isidentifier())
    capitals = re.match(r"[A-Z]+(?![a-z])|.?", words)
    assert capitals
    return capitals[0].lower() + words[capitals.end() :]


def _longer(name: str, endpoint: Endpoint, holder: Endpoint) -> Iterator[str]:
    def words(path: str) -> list[str]:
        return re.findall(r"[A-Za-z0-9]+", _PARAMETER.sub(r"by_\1", path))

    others = words(holder.path)
    own = pascal_case(" ".join(word for word in words(endpoint.path) if word not in others))
    yield name + own
    yield name + own + pascal_case(endpoint.method.lower())
    name += pascal_case(" ".join([endpoint.method.lower(), *words(endpoint.path)]))
    while True:
        yield name
        name += "Again"
