"""Keeping generated files on disk in step with their sources."""
