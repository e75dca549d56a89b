"""Pairing the routes of two contracts, and comparing what they take and send."""

import re
from collections.abc import Callable, Hashable

from contractc import ir
from contractc.commands.diff.changes import Difference, Effect, effect_of
from contractc.commands.diff.hidden import route_differences
from contractc.commands.diff.types import Comparison, Differences, deprecation
from contractc.ir.trees import PARAMETER_GROUPS

_NO_PARAMETERS = ir.Object(())
_FORMS = {"form", "multipart"}
"""A server reads either as the other. An upload, which only one of them can hold, is a field's change."""


def routes(comparison: Comparison) -> Differences:
    gone, came = list(comparison.old.routes), list(comparison.new.routes)
    # A deployed client knows a route by its address, and source code knows it by its name.
    for key in (lambda route: (_address(route), route.name), _address, lambda route: route.name):
        pairs, gone, came = _paired(gone, came, key)
        for old, new in pairs:
            yield from (_requests if comparison.view == "input" else _replies)(comparison, old, new)
            yield from route_differences(old, new, comparison.view)
    for old in gone:
        yield Difference("route/removed", old.name, f"`{old.method} {old.path}` was removed", Effect.NARROWER)
    for new in came:
        yield Difference("route/added", new.name, f"`{new.method} {new.path}` was added", Effect.NONE)


def _address(route: ir.Route) -> Hashable:
    return route.method, re.sub(r"\{\w+\}", "{}", route.path)


def _paired(
    old: list[ir.Route], new: list[ir.Route], key: Callable[[ir.Route], Hashable]
) -> tuple[list[tuple[ir.Route, ir.Route]], list[ir.Route], list[ir.Route]]:
    """The pairs, and what is left on each side."""
    partners = {key(route): route for route in new}
    pairs = [(route, partners.pop(key(route))) for route in old if key(route) in partners]
    old_names, new_names = {route.name for route, _ in pairs}, {route.name for _, route in pairs}
    return pairs, [r for r in old if r.name not in old_names], [r for r in new if r.name not in new_names]


def _requests(comparison: Comparison, old: ir.Route, new: ir.Route) -> Differences:
    name = new.name
    for term in ("name", "method", "path"):
        if (before := getattr(old, term)) != (after := getattr(new, term)):
            yield Difference(f"route/{term}", name, f"the {term} changed from `{before}` to `{after}`", Effect.NARROWER)
    for key in old.slashed:
        if key not in new.slashed and f"{{{key}}}" in new.path:
            yield Difference("route/path", f"{name}.path.{key}", "may no longer hold `/`", Effect.NARROWER)
    yield from deprecation(old.notes, new.notes, name)
    for group in PARAMETER_GROUPS:
        before, after = (getattr(route, group) or _NO_PARAMETERS for route in (old, new))
        yield from comparison.listed(comparison.types(before, after, f"{name}.{group.removesuffix('_params')}"))
    subject, now = f"{name}.body", "required" if new.body_required else "optional"
    if old.body and new.body:
        if old.body_required != new.body_required:
            yield Difference("route/body", subject, f"became {now}", effect_of(narrower=new.body_required))
        yield from _contents(comparison, old.body, new.body, subject)
    elif new.body:
        yield Difference("route/body", subject, f"was added, and is {now}", effect_of(narrower=new.body_required))
    elif old.body:
        yield Difference("route/body", subject, "was removed", Effect.WIDER)


def _replies(comparison: Comparison, old: ir.Route, new: ir.Route) -> Differences:
    subject = f"{new.name}.reply"
    if old.reply.status != new.reply.status:
        message = f"the status changed from {old.reply.status} to {new.reply.status}"
        yield Difference("route/status", subject, message, Effect.BOTH)
    yield from _contents(comparison, old.reply.content, new.reply.content, subject)
    before, after = ({reply.status: reply.content for reply in route.others} for route in (old, new))
    for status in before | after:
        subject = f"{new.name}.{status}"
        if status in before and status in after:
            yield from _contents(comparison, before[status], after[status], subject)
        elif status == "422" and not (_takes_input(old) and _takes_input(new)):
            continue  # It came with the first parameter, or went with the last.
        elif status in after:  # A server could always send an error that it did not declare.
            yield Difference("route/reply", subject, "was declared", Effect.NONE)
        else:
            yield Difference("route/reply", subject, "is no longer declared", Effect.WIDER)


def _takes_input(route: ir.Route) -> bool:
    return any(getattr(route, part) for part in (*PARAMETER_GROUPS, "body"))


def _contents(comparison: Comparison, old: ir.Content, new: ir.Content, subject: str) -> Differences:
    is_alike = old.encoding == new.encoding or {old.encoding, new.encoding} == _FORMS
    if (old.encoding, old.media_type) != (new.encoding, new.media_type):
        is_harmless = is_alike and old.media_type == new.media_type
        effect = Effect.NONE if is_harmless else effect_of(narrower=_is_known(new), wider=_is_known(old))
        yield Difference("route/encoding", subject, f"changed from {_label(old)} to {_label(new)}", effect)
    if is_alike:
        yield from comparison.listed(comparison.types(old.type, new.type, subject))


def _is_known(content: ir.Content) -> bool:
    return content.encoding != "any" or bool(content.media_type)


def _label(content: ir.Content) -> str:
    return f"{content.encoding} (`{content.media_type}`)" if content.media_type else content.encoding
