"""The contract language.

    text → parser → syntax → scopes → declarations (shapes) → completing (whatever needs other definitions) → drafts

Lark is imported with the parser, so nothing imports this package until there is something to parse.
"""

from contractc.frontends.dsl.reader import ContractReader

__all__ = ["ContractReader"]
