"""How each dialect spells the types of its schemas."""

from contractc.api import layout
from contractc_emitters.zod import syntax
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc


def inferred(schema_name: str) -> Doc:
    return generic("z.infer", f"typeof {schema_name}")


def brand_type(scope: Scope, name: str) -> str:
    return f"z.{'BRAND' if scope.plan.dialect.is_v3 else '$brand'}<{syntax.string(name)}>"


def class_of(scope: Scope, kind: str, *arguments: Doc) -> Doc:
    """The type of a schema, such as `z.ZodArray<z.ZodString>` for the kind `Array`."""
    name = scope.plan.dialect.respelled(f"z.Zod{kind}")
    return generic(name, *arguments) if arguments else name


def any_class(scope: Scope, parsed: Doc, unparsed: Doc) -> Doc:
    """The type of any schema that turns one type into another."""
    return class_of(scope, "Type", parsed, *["z.ZodTypeDef"] * scope.plan.dialect.is_v3, unparsed)


def generic(name: str, *arguments: Doc) -> Doc:
    listed = layout.join([",", layout.LINE], arguments)
    return layout.group(f"{name}<", layout.indent(layout.SOFT_LINE, listed), layout.SOFT_LINE, ">")
