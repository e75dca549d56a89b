"""The conformance corpus, as JSON. Types, sorts and expressions are in the IR's own JSON form.

    types.json        a type for each node, format and constraint, with valid and invalid values
    functions.json    the same for functions and steps, written out from the programs in `tests/rules/programs.py`
    operations.json   awkward operands for each operation, on which the reference gives the answers

Each name is one word, so that it is easy to find in generated code, whatever its conventions.
"""

import json
from importlib import resources
from typing import Any


def document(name: str) -> Any:
    return json.loads((resources.files(__name__) / f"{name}.json").read_bytes())
