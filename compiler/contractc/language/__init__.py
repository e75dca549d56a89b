"""The contract language's parser, checker and formatter. It reads no source file and imports no user's module.

    text → tokens → parser (with recovery) → syntax → scopes → declarations (shapes) → resolve (across definitions)

Lark is imported with the parser, so nothing imports that until there is something to parse.
"""
