"""The source of the generated runtime. A package gets only the blocks that it uses."""
