"""Reads contract files, and the clauses of Python's tools. `language` parses and checks them."""
