"""The contract language's parser and checker. It reads no source file and imports no user's module.

    text → parser → syntax → scopes → declarations (shapes) → resolve (whatever needs other definitions)

Lark is imported with the parser, so nothing imports that until there is something to parse.
"""
