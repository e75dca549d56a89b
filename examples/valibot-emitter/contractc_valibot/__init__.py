"""The target `valibot`: a Valibot schema for each type, with its rules. Parsing changes no value."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from contractc.api import MARKER, Emitter, Output, ir, running
from contractc_emitters import typescript_printer as typescript
from contractc_valibot.schemas import Schemas

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Options:
    pass


def emit(contract: ir.Contract, options: Options) -> Output:
    schemas = Schemas(contract)
    groups = ir.components({definition.id: ir.references(definition.type) for definition in contract.definitions})
    blocks = [schemas.declaration(contract.by_id[id_], group) for group in groups for id_ in group]
    imports = 'import * as v from "valibot";\nimport * as json from "./json";'
    files = {
        "index.ts": "\n\n".join([imports, *schemas.printer.declarations(), *blocks]) + "\n",
        "runtime.ts": schemas.printer.runtime(),
        "json.ts": (HERE / "json.ts").read_text("utf-8"),
    }
    return Output({name: f"// {MARKER}\n\n{text}" for name, text in files.items()}, schemas.losses)


def runner(folder: Path, options: Options) -> AbstractContextManager[running.Runner]:
    return typescript.in_node(folder, HERE / "adapter.cjs")


EMITTER = Emitter(
    api_version=2,
    summary="Valibot schemas and TypeScript types",
    options=Options,
    emit=emit,
    supports=[
        "constraints", "patterns", "formats", "tuples", "sets", "tagged-unions", "rules", "functions", "steps", "fits",
    ],
    operations=typescript.OPERATIONS,
    runner=runner,
)  # fmt: skip
