"""Prints the seconds that one rival takes over `Service`, the first time that it meets it."""

import inspect
import sys
import time
import typing

from benchmethods import Service, WarmUp
from pydantic import create_model

import contractc


def with_contractc(cls):
    return contractc.compile(f"benchmethods:{cls.__name__}").contract.tools


def with_create_model(cls):
    """The usual recipe. It reads neither the result's type nor the parameters' descriptions."""
    schemas = []
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        hints = typing.get_type_hints(method)
        _, *parameters = inspect.signature(method).parameters.values()
        fields = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default) for each in parameters
        }
        schemas.append(create_model(name, __doc__=method.__doc__, **fields).model_json_schema())
    return schemas


read = {"contractc": with_contractc, "create_model": with_create_model}[sys.argv[1]]
read(WarmUp)  # Both import some modules on first use.
start = time.process_time()
tools = read(Service)
print(time.process_time() - start, len(tools))
