"""The `tools` target: tool definitions, ready to hand to an MCP client or a model provider."""

from contractc import api
from contractc_emitters.tools.documents import Options, emit

EMITTER = api.Emitter(
    api_version=1, summary="Tool definitions for MCP and model providers", options=Options, emit=emit, supports="all"
)

__all__ = ["EMITTER", "Options"]
