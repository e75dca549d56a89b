"""Symbolic execution of Python: it reads a function, never runs it, and leaves statements of the rule language.

This is online partial evaluation. What follows from constants is folded, calls are inlined, and only what depends on
the input is left in the residual program. Both sides of a branch are followed under their path conditions and then
merged, and a loop's body is followed until the types of its variables stop widening. A construct that the rule language
cannot say gives an unknown value, and execution goes on; `contractc.rules.passes` then removes what depends on it.

From the bottom up, the modules are these. Start with `values` and `machine`.

    types, values, merging        what is known of a value, and one value for two paths
    state, builder, machine       a path's state, the residual program, and control flow
    memory, mutation, encoding    case splits and loads, stores, and values as JSON
    widening, loops               iteration
    methods, primitives           the table of built-ins, and the built-ins themselves
    objects, subscripts, calls    `a.b`, `a[b]` and `a(b)`
    scopes, expressions,          names, and one transform for each kind of syntax
      matching, statements
    interpreter                   the entry point

To support another function of the standard library, register it in `primitives` with a decorator from `methods`.
"""
