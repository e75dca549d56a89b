"""What the commands do with a compiled contract or a project. `cli` parses their flags and prints their results."""
