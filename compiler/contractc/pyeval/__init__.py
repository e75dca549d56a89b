"""A symbolic interpreter for Python: it reads a function, never runs it, and leaves statements of the rule language.

This is online partial evaluation. Whatever follows from constants is worked out here, calls are inlined, and only what
depends on the input is left for the rule to do. A construct that the rule language cannot say gives an unknown value,
and evaluation goes on; `contractc.rules.passes` then takes out just what depends on it.

    interpreter → statements → expressions → calls, objects → primitives → loops, encoding, memory → machine
"""
