"""From the endpoints of apps to the IR's routes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from contractc import ir
from contractc.diagnostics import Diagnostic, error
from contractc.frontends.pydantic import Reader
from contractc.frontends.pydantic.withholding import WAY_OUT
from contractc.frontends.routes import replies, requests, selection
from contractc.frontends.routes.endpoints import Endpoint
from contractc.frontends.routes.holders import Holders, declaration_of, held, module_of
from contractc.frontends.routes.parts import Parts
from contractc.frontends.routes.reach import without_unreached
from contractc.ir.drafts import Drafts
from contractc.provenance.spelling import Spelling
from contractc.settings import Settings


class App(NamedTuple):
    module: str
    endpoints: Sequence[Endpoint]


class RouteLowering:
    """Queues the routes' types with the reader, and builds the routes once that has finished."""

    def __init__(self, apps: Sequence[App], reader: Reader, settings: Settings) -> None:
        self.losses: list[Diagnostic] = []
        self._keeps_inputs = settings.keeps_inputs
        self._holders = Holders(reader)
        self._routes: dict[Endpoint, str] = {}
        self._withheld: set[Endpoint] = set()
        spelling = Spelling(settings.public_values)
        groups = [[self._public(each, app.module, spelling) for each in app.endpoints] for app in apps]
        endpoints = [endpoint for group in groups for endpoint in group]
        if not settings.partial:
            selection.check_choice(settings.routes, endpoints)
        shadows = {hidden: first for group in groups for hidden, first in selection.shadows(group).items()}
        # All are named before any is left out, so that a name does not depend on the choice.
        names = selection.names([each for each in endpoints if each not in shadows and each.is_for_clients])
        chosen = [each for each in endpoints if each.is_for_clients and selection.is_chosen(each, settings.routes)]
        if not chosen:
            raise error("source/empty", "Every route is hidden or left out. Choose some with the `routes` setting.")
        for endpoint in chosen:
            first = shadows.get(endpoint)
            if first and first.function is endpoint.function and first.path == endpoint.path:
                continue  # Its router was included twice in one place.
            name = names.get(endpoint) or selection.names([endpoint])[endpoint]
            if problem := self._problem(endpoint, first):
                span = self._holders.places(declaration_of(endpoint.function))[0]
                self.losses.append(Diagnostic(*problem, subject=name, span=span))
            else:
                self._routes[endpoint] = name
                self._holder_ids(endpoint)

    def _public(self, endpoint: Endpoint, home: str, spelling: Spelling) -> Endpoint:
        """Without the words that are nowhere in the source, and so may have come from the environment."""
        modules = (module_of(declaration_of(endpoint.function)), home)

        def public(text: str) -> str:
            return text if spelling.is_spelled(text, modules) else ""

        outputs = tuple(replace(each, description=public(each.description)) for each in endpoint.outputs)
        endpoint = replace(
            endpoint,
            operation_id=public(endpoint.operation_id),
            summary=public(endpoint.summary),
            description=public(endpoint.description),
            tags=tuple(filter(public, endpoint.tags)),
            credentials=tuple((place, key) for place, key in endpoint.credentials if public(key)),
            outputs=outputs,
        )
        if endpoint.is_for_clients and not public(endpoint.path):
            segments = (each if spelling.is_spelled(each, modules) else "…" for each in endpoint.path.split("/"))
            endpoint = replace(endpoint, path="/".join(segments))
            self._withheld.add(endpoint)
        return endpoint

    def _problem(self, endpoint: Endpoint, first: Endpoint | None) -> tuple[str, str] | None:
        """The code and message of the loss, for an endpoint that cannot be a route."""
        path, way_out = f"`{endpoint.path}`", "Leave it out with `routes.exclude`"
        if endpoint.unread:
            return "loss/route", f"{path} is {endpoint.unread}, so it is not in the client. {way_out}."
        if first:
            earlier = f"`{first.path}`" if first.is_for_clients else "a mount or one of FastAPI's own pages"
            return "loss/route", f"{path} never runs, because {earlier} comes first and takes its requests. Move it up."
        if endpoint in self._withheld:
            return "loss/withheld", f"A part of {path} is nowhere in the source, so the route is left out. {WAY_OUT}"
        return None

    def _holder_ids(self, endpoint: Endpoint) -> tuple[list[str], list[str]]:
        """Of its inputs and of its outputs. The first call queues them with the reader."""
        inputs = [self._holders.of_input(each) for each in endpoint.inputs]
        return inputs, [self._holders.of_output(each, endpoint.function) for each in endpoint.outputs]

    def finish(self, drafts: Drafts) -> Drafts:
        all_drafts = [*drafts.drafts, *replies.ERRORS]
        definitions = {draft.definition.id: draft.definition for draft in all_drafts}
        routes = []
        for endpoint, name in self._routes.items():
            core = declaration_of(endpoint.function)
            parts = Parts(name, module_of(core), self._holders.places(core)[0], definitions)
            routes.append(self._route(endpoint, parts))
            all_drafts += parts.drafts
        seeds = [*self._holders.ids.values(), *(draft.definition.id for draft in replies.ERRORS)]
        drafts = replace(drafts, drafts=tuple(all_drafts), routes=tuple(routes))
        return without_unreached(drafts, seeds, keeps_inputs=self._keeps_inputs)

    def _route(self, endpoint: Endpoint, parts: Parts) -> ir.Route:
        inputs, outputs = ([held(id_, parts.definitions) for id_ in ids] for ids in self._holder_ids(endpoint))
        request = requests.request(endpoint, list(zip(endpoint.inputs, inputs, strict=True)), parts)
        reply, *others = (
            ir.Reply(sent.status, replies.reply(sent, one, parts), ir.Notes(sent.description))
            for sent, one in zip(endpoint.outputs, outputs, strict=True)
        )
        declared = {each.status for each in others} | (set() if endpoint.inputs else {"422"})
        others += [replies.ERROR_REPLIES[status] for status in endpoint.standard_errors if status not in declared]
        return ir.Route(
            name=parts.route,
            method=endpoint.method,
            path=endpoint.path,
            module=parts.module,
            reply=reply,
            others=tuple(sorted(others, key=lambda each: each.status)),
            **request,
            tags=endpoint.tags,
            notes=ir.Notes(endpoint.description, endpoint.summary, deprecated="" if endpoint.is_deprecated else None),
            gaps=tuple(dict.fromkeys(parts.gaps)),
            span=parts.span,
        )
