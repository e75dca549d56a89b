"""Keeping generated files on disk in step with their sources.

`plan` compares what was rendered with what is there, and refuses whatever is unsafe. `writer` carries a plan out, and
`drift` describes one. `depfile` writes a compile's inputs for Make and Ninja.
"""
