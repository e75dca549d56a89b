"""Reads JSON Schema: `documents` indexes the files, `graph` makes one dialect of them, and `lowering` makes the IR."""
