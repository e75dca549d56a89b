"""Only what the routes reach is emitted for them, so that the rest stays in the backend."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from contractc import ir
from contractc.ir.drafts import Drafts
from contractc.ir.graph import reachable


def without_unreached(drafts: Drafts, seeds: Collection[str], *, keeps_inputs: bool) -> Drafts:
    """Drop the drafts that were made for the sake of `seeds`, by id, and that nothing turned out to need.

    A type that is only ever sent has no input view. One that is received has both, as its bare name is the output's.
    """
    by_id = {draft.definition.id: draft for draft in drafts.drafts}
    families: dict[str, list[ir.Definition]] = {}
    for draft in drafts.drafts:
        families.setdefault(draft.family, []).append(draft.definition)

    def reached(ids: Iterable[str], is_wanted: Callable[[ir.Definition], bool]) -> set[str]:
        def following(id_: str) -> list[str]:
            views = filter(is_wanted, families[by_id[id_].family])
            return [*ir.references(by_id[id_].definition.type), *(view.id for view in views)]

        return set(reachable(ids, following))

    doubtful = reached(seeds, lambda view: True)
    others = [
        id_
        for id_, draft in by_id.items()
        if draft.family in drafts.roots or not (id_ in doubtful or draft.definition.route)
    ]
    others += [id_ for tool in drafts.tools for id_ in ir.tool_references(tool)]
    used = (id_ for route in drafts.routes for id_ in ir.route_references(route))
    kept = reached(others, lambda view: True) | reached(used, lambda view: keeps_inputs or "output" in view.views)
    return replace(drafts, drafts=tuple(draft for id_, draft in by_id.items() if id_ in kept))
