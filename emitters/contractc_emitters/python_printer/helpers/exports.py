"""Loading a package's modules on first use."""

import importlib
import sys
from collections.abc import Callable


def lazy_exports(
    package: str, modules: dict[str, list[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`.

    Modules come after those that they import. Each entry is `name`, or `name as alias`.
    """
    namespace = vars(sys.modules[package])
    homes = {
        entry.rpartition(" ")[2]: (module, entry.partition(" ")[0])
        for module, entries in modules.items()
        for entry in entries
    }

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, original = homes[name]
        try:
            home = importlib.import_module(f"{package}.{module}")
        except RecursionError:
            # A chain of hundreds of modules has to be imported from its far end.
            home = {each: importlib.import_module(f"{package}.{each}") for each in modules}[module]
        namespace[name] = getattr(home, original)
        return namespace[name]

    return load, lambda: sorted({*namespace, *homes})
