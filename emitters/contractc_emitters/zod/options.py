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
        default="fill",
        metadata={
            "help": "Whether parsing an input fills in defaults, or leaves them to the backend.",
            "advised": ("omit", "A parsed request holds only the fields that its caller set."),
        },
    )
    dialect: Literal["v4", "v3", "mini"] = field(
        default="v4", metadata={"help": "Zod 4, Zod 3 or zod/mini. By default, as the nearest package.json declares."}
    )
    oldest_zod: str = field(
        default="",
        metadata={
            "help": "The oldest Zod to work with, such as 4.5. By default, as package.json declares.",
            "pattern": r"^([0-9]{1,9}(\.[0-9]{1,9}){0,2})?$",
        },
    )
    descriptions: Literal["tools", "all", "none"] = field(
        default="tools", metadata={"help": "Which schemas carry their descriptions at run time, for a model to read."}
    )
    tanstack_query: str = field(
        default="",
        metadata={
            "help": "Your TanStack Query package, such as @tanstack/react-query, to get its options for each route.",
            "pattern": r"^(@tanstack/[a-z-]+)?$",
        },
    )
    rule_errors: Literal["object", "field"] = field(
        default="object",
        metadata={
            "help": "Whether an object's rule reports on it, or on the last field it reads.",
            "advised": ("field", "A form shows the message of a rule under the last field that it reads."),
        },
    )
