"""What the interpreter knows of Pydantic's own classes. Importing these modules registers their primitives."""

from contractc.frontends.pydantic.validators.primitives import errors, model_dump, models, wrappers

__all__ = ["errors", "model_dump", "models", "wrappers"]
