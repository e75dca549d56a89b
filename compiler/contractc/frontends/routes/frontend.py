"""The front-end for a FastAPI app or router that is named as a source."""

import sys
from types import ModuleType
from typing import TYPE_CHECKING

from contractc.diagnostics import Diagnostic, error
from contractc.frontends.pydantic import Reader
from contractc.frontends.python.importing import running
from contractc.frontends.python.modules import Modules
from contractc.frontends.sources import Source
from contractc.ir.drafts import Drafts
from contractc.lazy import LazyModule
from contractc.paths import PYTHON
from contractc.settings import Settings

if TYPE_CHECKING:
    from contractc.frontends.routes import compat, lowering
else:
    compat, lowering = (LazyModule(f"contractc.frontends.routes.{name}") for name in ("compat", "lowering"))


class RoutesFrontend:
    suffix = PYTHON

    def __init__(self, modules: Modules, reader: Reader, settings: Settings) -> None:
        self.losses: list[Diagnostic] = []
        """Of the endpoints that did not become routes."""
        self._modules, self._reader, self._settings = modules, reader, settings
        self._apps: dict[int, lowering.App] = {}
        self._lowering: lowering.RouteLowering | None = None

    def read(self, source: Source) -> bool:
        if not source.name:
            return False
        *_, value = self._modules.member(source, source.name)
        with running(source.text, "Listing the routes of"):
            if (app := compat.app_in(value)) is None:
                if "fastapi" in sys.modules and not source.is_called and compat.is_factory(value):
                    raise error("source/kind", f"`{source.text}` makes an app. To call it, name `{source.text}()`.")
                return False
            found = list(compat.endpoints(app))
        if not any(endpoint.is_for_clients for endpoint in found):
            raise error("source/empty", f"`{source.text}` has no routes. Name the module that adds them to it.")
        self._apps[id(app)] = lowering.App(self._modules.imported(source).__name__, found)
        return True

    def prepare(self) -> None:
        if self._apps:
            self._lowering = lowering.RouteLowering(list(self._apps.values()), self._reader, self._settings)
            self.losses += self._lowering.losses

    def finish(self, drafts: Drafts) -> Drafts:
        return self._lowering.finish(drafts) if self._lowering else drafts


def app_hint(module: ModuleType) -> str:
    """For a module that gave nothing: the source that would give its routes."""
    apps = [name for name, value in vars(module).items() if compat.app_in(value) is not None]
    return f" For its routes, name `{module.__name__}:{apps[-1]}`." if apps else ""
