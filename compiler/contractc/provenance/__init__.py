"""Shows from Python source that a value is a constant, so that nothing from the environment is written out.

By the time that a model or function is seen, `os.environ["KEY"]` has become plain text. Only its source tells.
"""

from contractc.provenance.declarations import CONSTRAINTS, NOTES, Declared
from contractc.provenance.owners import RESULT, lineage
from contractc.provenance.reads import Doubt
from contractc.provenance.registrations import Registered
from contractc.provenance.scopes import Sources
from contractc.provenance.values import Provenance, secret_in

__all__ = [
    "CONSTRAINTS",
    "NOTES",
    "RESULT",
    "Declared",
    "Doubt",
    "Provenance",
    "Registered",
    "Sources",
    "lineage",
    "secret_in",
]
