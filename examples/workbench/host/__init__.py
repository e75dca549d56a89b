"""Runs the tools behind their generated guards, and serves the chat page."""
