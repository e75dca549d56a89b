"""The parts of the standard library that validators parse text with, and those that change no verdict."""

import base64
import binascii
import copy
import functools
import ipaddress
import json
import operator
import typing
import warnings
from pathlib import PurePosixPath
from urllib.parse import urlparse, urlsplit
from uuid import UUID

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import UUID_TYPE
from contractc.pyeval.encoding import pack, type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, contents, new
from contractc.pyeval.methods import attribute, function, method
from contractc.pyeval.primitives import standins
from contractc.pyeval.primitives.comparisons import truth
from contractc.pyeval.primitives.scalars import scalar, text
from contractc.pyeval.primitives.sequences import copy as shallow_copy
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import NONE, Bound, Constant, Symbolic, Value, boolean
from contractc.rules import conjoin, const, negate
from contractc.rules.logic import fresh, loop, make
from contractc.rules.sorts import STRING

_NO, _YES = Constant(False), Constant(True)

function(print, warnings.warn, warnings.simplefilter, warnings.filterwarnings)(lambda m, *args, **keywords: NONE)
function(typing.cast)(lambda m, typ, val: val)
function(functools.partial)(lambda m, target, /, *args, **keywords: Bound(target, args, keywords))
function(operator.attrgetter)(lambda m, name: Bound(lambda m, owner: _attribute_path(m, owner, name)))
function(operator.itemgetter)(lambda m, key: Bound(Constant(standins.item), (key,)))


def _attribute_path(m: Machine, owner: Value, name: Value) -> Value:
    if not isinstance(name, Constant):
        raise Unsupported
    return functools.reduce(m.attribute, name.value.split("."), owner)


@function(copy.deepcopy)
def _deepcopy(m: Machine, value: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) not in (list, dict) or not _has_mutable_parts(type_of(m, held)):
            return _copy(m, held)
        # Objects are told apart by their expressions, so a new variable gives every part a new identity.
        whole = pack(m, held)
        return new(m, Symbolic(m.define(whole.expr, "_copy"), whole.type))

    return contents(m, value, one)


def _has_mutable_parts(type_: types.Type) -> bool:
    match type_:
        case types.Sequence(item=part) | types.Mapping(value=part):
            return types.is_mutable(part)
    return True


@function(copy.copy)
def _copy(m: Machine, value: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) in (list, dict, set):
            return shallow_copy(m, held)
        if not (isinstance(held, Constant) or scalar(held)):
            raise Unsupported
        return held

    return contents(m, value, one)


# UUIDs, JSON and base64


@function(UUID)
def _uuid(m: Machine, hex: Value, version: Value | None = None) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) and not issubclass(class_of(held) or str, str):
            raise Crash(TypeError if held == NONE else AttributeError)
        parsed = m.unwrap(make("parse_uuid", text(m, held)), "badly formed hexadecimal UUID string", name="_uuid")
        return m.unknown("it changes the UUID's version", UUID_TYPE) if version else Symbolic(parsed, UUID_TYPE)

    return cases(m, hex, one)


@attribute(UUID, "hex")
def _hex(m: Machine, value: Symbolic) -> Value:
    return Symbolic(make("replace", value.expr, const("-"), const("")), types.STR)


@attribute(UUID, "version")
def _version(m: Machine, value: Symbolic) -> Value:
    expr = m.let(value.expr)
    digit = Symbolic(make("parse_integer", make("index", expr, const(14)), const(16)), types.INT)
    return m.branch(make("contains", const("89ab"), make("index", expr, const(19))), lambda: digit)


@function(json.loads)
def _loads(m: Machine, value: Value) -> Value:
    def one(held: Value) -> Value:
        expr = m.let(text(m, held))
        if class_of(held) is bytes:
            expr = m.unwrap(make("decode_utf8", expr), "not UTF-8 text", UnicodeDecodeError)
        m.fail_if(negate(make("is_json", expr)), json.JSONDecodeError, "not valid JSON")
        return Symbolic(m.let(make("parse_json", expr), "_data"), types.JSON, origin=(NONE, None))

    return cases(m, value, one)


@function(base64.b64decode, base64.standard_b64decode)
def _b64decode(m: Machine, value: Value, *, validate: Value = _NO) -> Value:
    decoded = make("decode_base64", text(m, value), truth(m, validate))
    return Symbolic(m.unwrap(decoded, "not valid base64", binascii.Error, "_bytes"), types.BYTES)


@function(base64.urlsafe_b64decode)
def _urlsafe_b64decode(m: Machine, value: Value) -> Value:
    standard = make("replace", make("replace", text(m, value), const("-"), const("+")), const("_"), const("/"))
    return _b64decode(m, Symbolic(standard, types.STR))


# URLs and paths, whose finer points are written in Python


@function(urlsplit)
def _urlsplit(m: Machine, url: Value, *, _cls: type = standins.SplitResult) -> Value:
    parts = m.unwrap(make("split_url", text(m, url)), "not a valid URL", name="_parts")
    names = ("scheme", "netloc", "path", "query", "fragment")
    return m.call(Constant(_cls), [Symbolic(ir.Get(parts, name, STRING), types.STR) for name in names])


function(urlparse)(lambda m, url: _urlsplit(m, url, _cls=standins.ParseResult))


@function(PurePosixPath)
def _posix_path(m: Machine, path: Value) -> Value:
    return cases(m, path, lambda held: m.call(Constant(standins.PosixPath), [Symbolic(text(m, held), types.STR)]))


# Addresses, which are held as their text


_PRIVATE = (
    "0.0.0.0/8", "10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24",
    "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
    "::/128", "::1/128", "64:ff9b:1::/48", "100::/64", "2001::/23", "2001:db8::/32", "2002::/16",
    "fc00::/7", "fe80::/10",
)  # fmt: skip
_RANGES = {
    "is_private": _PRIVATE,
    "is_loopback": ("127.0.0.0/8", "::1/128"),
    "is_link_local": ("169.254.0.0/16", "fe80::/10"),
    "is_multicast": ("224.0.0.0/4", "ff00::/8"),
    "is_unspecified": ("0.0.0.0/32", "::/128"),
}
_VERSIONS: dict[type, int] = {
    ipaddress.IPv4Address: 4, ipaddress.IPv6Address: 6, ipaddress.IPv4Network: 4, ipaddress.IPv6Network: 6,
}  # fmt: skip
ADDRESSES = {cls: types.Scalar(cls, STRING) for cls in _VERSIONS}
_NETWORKS = (ipaddress.IPv4Network, ipaddress.IPv6Network)


def _address(m: Machine, value: Value, classes: tuple[type, ...], strict: Value = _YES) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) in classes:
            return held
        if class_of(held) is not str:
            raise Unsupported
        expr, is_network = m.let(text(m, held)), classes[0] in _NETWORKS
        version = make("network_version", expr, truth(m, strict)) if is_network else make("ip_version", expr)
        noun = f"{classes[0].__name__[:4] if len(classes) == 1 else 'IP'} {'network' if is_network else 'address'}"
        if len(classes) > 1:
            version = m.unwrap(version, f"not an {noun}", name="_version")
            first, second = (Symbolic(expr, ADDRESSES[cls]) for cls in classes)
            return m.branch(make("eq", version, const(4)), lambda: first, lambda: second)
        m.fail_if(make("ne", version, const(_VERSIONS[classes[0]])), ipaddress.AddressValueError, f"not an {noun}")
        return Symbolic(expr, ADDRESSES[classes[0]])

    return cases(m, value, one)


function(ipaddress.ip_address)(lambda m, address: _address(m, address, (ipaddress.IPv4Address, ipaddress.IPv6Address)))
function(ipaddress.ip_network)(lambda m, address, strict=_YES: _address(m, address, _NETWORKS, strict))
for _cls in ADDRESSES:
    function(_cls)(lambda m, address, strict=_YES, *, _cls=_cls: _address(m, address, (_cls,), strict))
    attribute(_cls, "version")(lambda m, value, *, _cls=_cls: Constant(_VERSIONS[_cls]))


def _address_text(value: Value) -> ir.Expr:
    if class_of(value) not in ADDRESSES or not isinstance(value, Symbolic | Constant):
        raise Unsupported
    return value.expr if isinstance(value, Symbolic) else const(str(value.value))


@attribute(tuple(ADDRESSES), " ".join(_RANGES))
def _is_in_range(m: Machine, name: str, value: Value) -> Value:
    network = fresh("network", STRING)
    return boolean(loop("any", network, const(list(_RANGES[name])), make("in_network", _address_text(value), network)))


@method(_NETWORKS, "__contains__")
def _has_address(m: Machine, network: Value, address: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) in _NETWORKS:
            return _NO
        return boolean(make("in_network", _address_text(held), _address_text(network)))

    return cases(m, address, one)


@method(tuple(ADDRESSES), "__eq__")
def _same_address(m: Machine, ours: Value, theirs: Value) -> Value:
    def one(held: Value) -> Value:
        if class_of(held) and class_of(held) is not class_of(ours):
            return _NO
        a, b = _address_text(ours), _address_text(held)
        return boolean(conjoin(make("in_network", a, b), make("in_network", b, a)))

    return cases(m, theirs, one)
