import textwrap

import pytest
from fastapi.testclient import TestClient

import contractc
from contractc import ir, reference

HEAD = """
import datetime, decimal, enum, os, uuid
from collections.abc import AsyncIterable
from typing import Annotated, Any, Literal
from fastapi import *
from fastapi.responses import *
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, StrictInt, model_validator
app = FastAPI()
"""


class Served:
    """An app, compiled and running."""

    def __init__(self, result, app):
        self.result, self.contract, self.app = result, result.contract, app
        self.routes = {route.name: route for route in self.contract.routes}
        self.losses = [(found.code, found.subject) for found in result.diagnostics]
        self.names = {definition.name for definition in self.contract.definitions}

    @property
    def client(self):
        return TestClient(self.app)

    def accepts(self, type_, value):
        return reference.accepts(type_, value, self.contract.by_id)

    def fields(self, type_):
        record = self.contract.resolve(type_)
        assert isinstance(record, ir.Object)
        return {field.key: field for field in record.fields}


@pytest.fixture
def serve(project):
    def serve(code, source="api:app", **settings):
        project.write("api.py", HEAD + textwrap.dedent(code))
        project.forget_modules()
        result = contractc.compile(source, root=project.root, **settings)
        return Served(result, __import__("api").app)

    return serve
