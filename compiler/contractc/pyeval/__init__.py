"""Symbolic execution of Python: it reads a function, never runs it, and leaves statements of the rule language.

This is online partial evaluation. What follows from constants is folded, calls are inlined, and only what depends on
the input is left in the residual program. Both sides of a branch are followed under their path conditions and then
merged, and a loop's body is followed until the types of its variables stop widening. A construct that the rule language
cannot say gives an unknown value, and execution goes on; `contractc.rules.passes` then removes what depends on it.

Each layer uses those above it. Start with `values` and `machine`.

    types, values, merging        what is known of a value, and one value for two paths
    state, builder, machine       a path's state, the residual program, and control flow
    memory, mutation, encoding    case splits and loads, stores, and values as JSON
    methods, loops, primitives    the table of built-ins, iteration, and the built-ins themselves
    objects, subscripts, calls    `a.b`, `a[b]` and `a(b)`
    expressions, statements       one transform for each kind of syntax
    interpreter                   the entry point

To support another function of the standard library, register it in `primitives` with a decorator from `methods`.
"""
