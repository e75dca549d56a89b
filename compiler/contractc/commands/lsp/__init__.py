"""The language server. Only `server` knows the protocol, and only `worker` may run the user's Python.

checking (errors and scopes) → cursor (what is being written) → names (what can stand there) → server
"""
