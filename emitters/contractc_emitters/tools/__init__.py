"""The `tools` target: tool definitions, ready to hand to an MCP client or a model provider.

dialects    what each one takes, as data
mcp         the MCP definitions
providers   the others: a schema goes through `subset` and `sizes`, and the `names` and `words` of `jsonschema`
calls       the way back from a model's call to the tool and its arguments
"""

from typing import get_args

from contractc import api
from contractc.api import Feature
from contractc_emitters.tools.calls import restore_call
from contractc_emitters.tools.documents import Options, emit

EMITTER = api.Emitter(
    api_version=2,
    summary="Tool definitions for MCP and model providers",
    options=Options,
    emit=emit,
    supports=[feature for feature in get_args(Feature) if feature != "routes"],
    operations="all",
)

__all__ = ["EMITTER", "Options", "restore_call"]
