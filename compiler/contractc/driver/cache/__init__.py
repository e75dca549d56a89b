"""Lets a rerun whose inputs have not changed import none of the user's code.

`recording` sees what a run looks at, `states` says how each such thing stands, and `store` keeps a digest of them.
A rerun must be quick, so nothing here imports the compiler.
"""
