"""What Python's operators and built-in functions do, with a file for each kind of value. Importing one registers it."""
