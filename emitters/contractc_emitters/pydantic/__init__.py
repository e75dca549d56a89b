"""The `pydantic` target: a package of models that carry the contract's rules.

plan                              the order of definitions, and how values are held (`sites`)
simpler, hints, values            types as annotations, and constants as Python values
guards, expressions, validators   rules as `if ...: raise`
declarations, files               classes, aliases and modules; `helpers` is the source of the runtime
"""

from dataclasses import dataclass, field

from contractc.api import MARKER, Emitter, Output, ir
from contractc_emitters.pydantic.files import index_file, module_file, runtime_file
from contractc_emitters.pydantic.plan import Plan
from contractc_emitters.pydantic.runner import runner
from contractc_emitters.pydantic.scope import Scope

__all__ = ["EMITTER", "Options"]


@dataclass(frozen=True)
class Options:
    width: int = field(default=100, metadata={"help": "The line width that code is fitted to."})
    preconditions: bool = field(
        default=False,
        metadata={"help": "Make a tool's argument model check the `requires` clauses that read only the arguments."},
    )


def emit(contract: ir.Contract, options: Options) -> Output:
    plan = Plan(contract, preconditions=options.preconditions)
    scopes = [Scope(plan, stem, options.width) for stem in sorted(plan.files)]
    files = {f"{scope.stem}.py": module_file(scope) for scope in scopes}
    files[f"{plan.names.runtime}.py"] = runtime_file(scopes, options.width)
    files["__init__.py"] = index_file(plan, options.width)
    files["py.typed"] = f"# {MARKER}\n"
    return Output(files, [loss for scope in scopes for loss in scope.losses])


EMITTER = Emitter(
    api_version=1,
    summary="Pydantic models with their rules, for FastAPI or MCP.",
    options=Options,
    emit=emit,
    supports="all",
    runner=runner,
)
