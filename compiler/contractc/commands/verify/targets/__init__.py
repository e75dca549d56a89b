"""The generated files on disk, each kind in its real runtime."""
