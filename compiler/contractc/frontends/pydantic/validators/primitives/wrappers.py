"""Secrets, URLs and addresses, which wrap a string."""

import ipaddress

from pydantic import AnyUrl, IPvAnyAddress, IPvAnyNetwork, SecretStr, TypeAdapter

from contractc.frontends.pydantic.validators.primitives.models import validate
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import (
    cases,
    class_of,
)
from contractc.pyeval.methods import attribute, function, member, method
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import (
    Constant,
    Symbolic,
    Value,
    boolean,
)
from contractc.rules import const
from contractc.rules.logic import make

_NO = Constant(False)
_OPTIONAL_TEXT = types.join(types.STR, types.NONE)


method(SecretStr, "get_secret_value")(lambda m, secret: Symbolic(secret.expr, types.STR))
method(SecretStr, "__len__")(lambda m, secret: Symbolic(make("len", secret.expr), types.INT))
method(SecretStr, "__str__")(
    lambda m, secret: m.branch(make("eq", secret.expr, const("")), lambda: Constant(""), lambda: Constant("*" * 10))
)
attribute(AnyUrl, "scheme")(lambda m, url: Symbolic(make("url_part", url.expr, const("scheme")), types.STR))
attribute(AnyUrl, "username password host path query fragment")(
    lambda m, name, url: Symbolic(make("url_part", url.expr, const(name)), _OPTIONAL_TEXT)
)
attribute(AnyUrl, "port")(lambda m, url: Symbolic(make("url_port", url.expr), types.join(types.INT, types.NONE)))
method(AnyUrl, "__bool__")(lambda m, url: Constant(True))


@member("classmethod", AnyUrl, "__class_call__")
def _url(m: Machine, cls: Constant, url: Value) -> Value:
    return validate(m, (TypeAdapter(cls.value).core_schema, {}), url, "URL")


@method(AnyUrl, "__str__")
def _href(m: Machine, url: Value) -> Value:
    if isinstance(url, Constant):
        return Constant(str(url.value))
    assert isinstance(url, Symbolic)
    return Symbolic(make("url_part", url.expr, const("href")), types.STR)


@method(AnyUrl, "__eq__")
def _same_url(m: Machine, url: Value, other: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) in (None, object):
            raise Unsupported
        return boolean(equal(m, _href(m, url), _href(m, held))) if class_of(held) is class_of(url) else _NO

    return cases(m, other, one)


function(IPvAnyAddress)(lambda m, value: m.call(Constant(ipaddress.ip_address), [value]))
function(IPvAnyNetwork)(lambda m, value: m.call(Constant(ipaddress.ip_network), [value]))
