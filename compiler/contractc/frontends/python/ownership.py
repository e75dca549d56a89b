"""Telling the user's classes from those of the libraries that they use."""

import sys
from pathlib import PurePath


def package_of(module: str) -> str:
    return module.partition(".")[0]


def is_library(cls: type, source: str) -> bool:
    """`source` is the module that the user named. Its package is theirs, even where it is installed."""
    package = package_of(str(cls.__module__))
    if package == package_of(source):
        return False
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    return package in sys.stdlib_module_names or not {"site-packages", "dist-packages"}.isdisjoint(PurePath(file).parts)
