import textwrap

import pytest

from contractc.ir.codec import dumps

HEAD = """\
from pydantic import *
import dataclasses, datetime, enum, functools, json, os, pathlib, re, string
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Optional
from typing_extensions import TypeAliasType, TypedDict
"""
FILES = {
    ".env": "KEY=hunter2",
    "secret.json": '{"key": "hunter2"}',
    "config/__init__.py": "from .base import *\nfrom .base import KEY as TOKEN",
    "config/base.py": """
        import os
        KEY = os.environ["KEY"]
        WORD = "harmless"
        LATER = "unset"
        WORDS = ["harmless"]
        def need(name):
            return os.environ[name]
        def fill(words):
            words.append(need("KEY"))
    """,
}


@pytest.fixture
def written(project, monkeypatch):
    """Compiles source where KEY is hunter2 and NUMBER is 73519. Gives the result, and all that the user could see."""
    monkeypatch.setenv("KEY", "hunter2")
    monkeypatch.setenv("NUMBER", "73519")
    for name, text in FILES.items():
        project.write(name, text)

    def written(*parts, **settings):
        source = HEAD + "\n".join(map(textwrap.dedent, parts))
        result = project.compile(source, emit=["zod", "python", "jsonschema"], **settings)
        return result, f"{dumps(result.contract)} {result.files} {result.diagnostics}"

    return written
