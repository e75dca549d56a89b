"""Finding things in Python code: modules, their public names, and where each is written."""
