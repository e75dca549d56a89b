"""Shows from Python source that a value is a constant, so that nothing from the environment is written out.

By the time that a model or function is seen, `os.environ["KEY"]` has become plain text. Only its source tells.
"""

from contractc.provenance.reads import Doubt
from contractc.provenance.values import Provenance

__all__ = ["Doubt", "Provenance"]
