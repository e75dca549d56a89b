"""Pydantic models of a function's parameters, for frameworks that want one at run time."""

import typing
import warnings
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from contractc.diagnostics import suggestion
from contractc.frontends.functions.configuring import imported
from contractc.frontends.functions.discovery import method_tools, signature_of, single_tool
from contractc.frontends.functions.found import DiscoveredTool
from contractc.frontends.functions.hints import Hints
from contractc.frontends.functions.signature import EMPTY, Parameter
from contractc.frontends.pydantic.annotations import Annotations, with_parts
from contractc.frontends.pydantic.withholding import ORIGINS
from contractc.ir.tools import pascal_case
from contractc.provenance import Sources

Model = type[BaseModel]

_NOT_JSON = ("is-instance", "is-subclass", "callable")


def model_from_function(function: Any, *, base: Model = BaseModel, types: Mapping[type, Any] | None = None) -> Model:
    """A model of the parameters, such as `FilterSchema` for `filter`; or the tool's hand-written `args`.

    It derives from `base`. A class with no JSON form accepts anything, unless `types` gives it a real type.
    """
    return _Models(base, types or {}).of(single_tool(function))


def models_from_class(
    cls: Any,
    *,
    base: Model = BaseModel,
    types: Mapping[type, Any] | None = None,
    overrides: Mapping[str, Model] | None = None,
) -> dict[str, Model]:
    """A model for each public method of a class or an instance, by name. Those in `overrides` are taken as given."""
    methods = {found.name: found for found in method_tools(cls)}
    overrides = overrides or {}
    for name in overrides:
        if name not in methods:
            raise ValueError(f"`overrides` names `{name}`, which is not a public method.{suggestion(name, methods)}")
    models = _Models(base, types or {})
    return {name: overrides.get(name) or models.of(found) for name, found in methods.items()}


class _Models:
    def __init__(self, base: Model, types: Mapping[type, Any]) -> None:
        self._base, self._types = base, types
        self._hints, self._annotations = Hints(Sources()), Annotations()

    def of(self, found: DiscoveredTool) -> Model:
        settings = found.settings
        if settings.args is not None:
            return typing.cast(Model, imported(settings.args, "`args`", None))
        signature = signature_of(found, self._hints)
        hidden = {*(settings.hidden or ()), *found.wire.hidden}
        names = {each.name for each in signature.parameters}
        fields: dict[str, Any] = {}
        origins = {}
        for each in signature.parameters:
            if not each.injected and each.name not in hidden:
                name = each.name
                while self._is_reserved(name) or (name != each.name and (name in names or name in fields)):
                    name = f"{name.lstrip('_') or 'field'}_" if not name.startswith("model_") else f"field_{name}"
                fields[name] = self._field(each, name, signature.module)
                origins[name] = each.origin
        config = ConfigDict(protected_namespaces=())
        if signature.var_keyword and signature.var_keyword.name not in hidden:
            config["extra"] = "allow"
        if fields.keys() - names:
            config |= ConfigDict(validate_by_name=True, serialize_by_alias=True)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Field name .* shadows an attribute")  # `schema`, `json` and `copy`.
            model = create_model(
                f"{pascal_case(settings.name or found.name)}Schema",
                __base__=self._base,
                __module__=signature.module,
                __doc__=settings.description or signature.description or None,
                __cls_kwargs__=dict(config),
                **fields,
            )
        setattr(model, ORIGINS, origins)
        return model

    def _is_reserved(self, name: str) -> bool:
        return name.startswith("_") or name == "Config" or (name.startswith("model_") and hasattr(self._base, name))

    def _field(self, parameter: Parameter, name: str, module: str) -> tuple[Any, Any]:
        annotation = Any if parameter.annotation is EMPTY else self._as_json(parameter.annotation, module)
        words: dict[str, Any] = {"description": parameter.description} if parameter.description else {}
        if name != parameter.name and not (parameter.field and parameter.field.alias):
            words["alias"] = parameter.name
        default = parameter.default if parameter.required else None
        annotated: Any = Annotated[annotation, Field(**words)]
        return annotated, Field() if default is EMPTY else default

    def _as_json(self, annotation: Any, module: str) -> Any:
        """The annotation with `Any`, or the type that was given for it, in place of each part that is not JSON."""
        origin = typing.get_origin(annotation)
        if isinstance(cls := origin or annotation, type) and (known := self._types.keys() & cls.__mro__):
            return self._types[min(known, key=cls.__mro__.index)]
        if origin is not Annotated and self._annotations.schema(annotation, module)[0]["type"] in _NOT_JSON:
            return Any
        return with_parts(annotation, lambda part: self._as_json(part, module))
