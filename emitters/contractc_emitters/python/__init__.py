"""The `python` target: a typed package of validators that needs only the standard library.

Each type gets a quick check, written out in full (`checks`), and a compact description (`shapes`) that the generated
runtime (`helpers`) walks to explain a value that the quick check has refused. Both run the
same rules and steps (`rules`), which `python_printer` prints.
"""

from dataclasses import dataclass, field
from typing import get_args

from contractc.api import MARKER, Emitter, Feature, Output, ir
from contractc_emitters.python.fields import Templates
from contractc_emitters.python.files import index_file, module_file, registry_file, runtime_file
from contractc_emitters.python.names import TOOLS
from contractc_emitters.python.plan import Plan
from contractc_emitters.python.runner import runner
from contractc_emitters.python.scope import Scope
from contractc_emitters.python_printer.operations import OPERATIONS

__all__ = ["EMITTER", "Options"]


@dataclass(frozen=True)
class Options:
    width: int = field(default=100, metadata={"help": "The line width that code is fitted to."})


def emit(contract: ir.Contract, options: Options) -> Output:
    plan = Plan(contract)
    scopes = [Scope(plan, module, options.width) for module in sorted(plan.modules)]
    templates: Templates = {}
    files = {
        f"{plan.names.stems[scope.module].replace('.', '/')}.py": module_file(scope, templates) for scope in scopes
    }
    if contract.tools:
        files[f"{TOOLS}/__init__.py"] = registry_file(plan, options.width)
    files[f"{plan.names.runtime}.py"] = runtime_file(scopes, options.width)
    files["__init__.py"] = index_file(plan, options.width)
    files["py.typed"] = f"# {MARKER}\n"
    return Output(files, [loss for scope in scopes for loss in scope.losses])


EMITTER = Emitter(
    api_version=2,
    summary="Typed Python validators that need only the standard library.",
    options=Options,
    emit=emit,
    supports=[feature for feature in get_args(Feature) if feature != "routes"],
    operations=OPERATIONS,
    runner=runner,
)
