"""Printers of TypeScript and Python, for the built-in emitters and for plugins."""
