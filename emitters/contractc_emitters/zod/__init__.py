"""The `zod` target: TypeScript that imports only Zod 4.

`requests` sets apart the inputs that get no defaults, `plan` decides files and order, `schemas` walks the types with
the `constructors` of Zod, `rules` prints expressions, `functions` prints statements, and `files` puts it together with
the helpers from `runtime/` that were used.
"""

from contractc.api import Emitter
from contractc_emitters.zod import kinds, library
from contractc_emitters.zod.files import emit
from contractc_emitters.zod.options import Options
from contractc_emitters.zod.tsconfig import detect

__all__ = ["EMITTER", "Options"]

EMITTER = Emitter(
    api_version=2,
    summary="Zod schemas and TypeScript types",
    options=Options,
    emit=emit,
    supports="all",
    detect=detect,
    operations=library.OPERATIONS | {"cast", *kinds.TESTS},
)
