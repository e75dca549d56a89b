"""The source of the generated `runtime.py`, which gets only the declarations that its package uses.

These files share one namespace there, so top-level names are distinct across them, and they import
nothing but the standard library and each other. The emitter reads them as text.
"""
