"""The target's options."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Options:
    layout: Literal["module", "single", "type"] = field(
        default="module", metadata={"help": "A file per source module, one file, or a file per type."}
    )
    width: int = field(default=100, metadata={"help": "The line width to fit."})
    import_extension: Literal["none", "js", "ts"] = field(
        default="none", metadata={"help": "How relative imports end. By default, as the nearest tsconfig.json needs."}
    )
    brand: bool = field(default=False, metadata={"help": "Make each semantic type a branded type."})
    input_defaults: Literal["fill", "omit"] = field(
        default="fill", metadata={"help": "Whether parsing an input fills in defaults, or leaves them to the backend."}
    )
