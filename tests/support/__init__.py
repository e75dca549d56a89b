"""Shared by the tests: running generated code in its real runtime."""
