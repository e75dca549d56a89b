"""The `zod` target: TypeScript that imports only Zod.

`requests` sets apart the inputs that get no defaults, `plan` decides files and order, `schemas` walks the types with
the `constructors` of its `dialects`, `rules` prints expressions, `functions` prints statements, and `files` puts it
together with the helpers from `runtime/` that were used. `views` finds the fields that need not be repeated, and
`descriptions` has the words for a language model. `tools` and `routes` print their entries, and the client that calls
the routes is in `runtime/http/`.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from contractc.api import Emitter, running
from contractc_emitters.zod import kinds, library, packages, tsconfig
from contractc_emitters.zod.files import emit
from contractc_emitters.zod.options import Options

__all__ = ["EMITTER", "Options"]


def _detect(out: Path) -> Mapping[str, object]:
    return {**tsconfig.detect(out), **packages.declared(out.resolve())}


@contextmanager
def _runner(folder: Path, options: Options) -> Iterator[running.Runner]:
    from contractc_emitters.node import in_node  # Here, because a compile runs nothing.

    with in_node(folder, Path(__file__).with_name("adapter.cjs")) as runner:
        runner.registries, runner.input_defaults = ("tools", "routes"), options.input_defaults
        yield runner


EMITTER = Emitter(
    api_version=2,
    summary="Zod schemas and TypeScript types",
    options=Options,
    emit=emit,
    supports="all",
    detect=_detect,
    runner=_runner,
    operations=library.OPERATIONS | {"cast", *kinds.TESTS},
)
