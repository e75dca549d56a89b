"""A contract compiler."""
