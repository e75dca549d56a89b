"""Everything that an emitter may use. The built-in emitters use nothing else."""

from contractc import ir, patterns, rules
from contractc.diagnostics import Diagnostic
from contractc.emitting import formats, functions, layout, naming, running, steps
from contractc.emitting.emitter import MARKER, Emitter, Feature, Output, loss
from contractc.emitting.helpers import Helpers
from contractc.rules import describe
from contractc.rules.splitting import as_rules

__all__ = [
    "MARKER",
    "Diagnostic",
    "Emitter",
    "Feature",
    "Helpers",
    "Output",
    "as_rules",
    "describe",
    "formats",
    "functions",
    "ir",
    "layout",
    "loss",
    "naming",
    "patterns",
    "rules",
    "running",
    "steps",
]
