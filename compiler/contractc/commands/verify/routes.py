"""The parameters and bodies that are a route's own, each as a type to try. A model in one is tried by itself too."""

from collections.abc import Iterator
from dataclasses import replace

from contractc import ir
from contractc.commands.verify.oracle import ContractOracle
from contractc.commands.verify.probes import Trial
from contractc.ir.trees import route_parts


def route_trials(contract: ir.Contract, with_files: set[str]) -> Iterator[Trial]:
    """Each is named like `listNotes.query`. No model stands behind one, so the contract is the judge."""
    for route in contract.routes:
        # A client has no schema for a body that it cannot send.
        has_body = route.body and route.body.encoding not in ("binary", "any") and route.method not in ("GET", "HEAD")
        for part, (view, type_) in route_parts(route).items():
            if view == "output" or (part == "body" and not has_body) or with_files.intersection(ir.references(type_)):
                continue
            name = f"{route.name}.{part}"
            own = ir.Definition("", "", "", route.name, route.module, type_, (view,), span=route.span, route=route.name)
            made = contract.by_id[type_.id] if isinstance(type_, ir.Ref) else own
            if made.route:
                definition = replace(
                    made, id=f"route {name}", origin=f"route {name}", name=name, source_name=route.name
                )
                yield Trial(definition, view, ContractOracle(definition.type, contract.by_id), {view: definition})
