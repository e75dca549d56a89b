"""The parts of the standard library that validators parse text with, and those that change no verdict."""

import base64
import binascii
import copy
import functools
import itertools
import json
import keyword
import logging
import math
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
from contractc.pyeval.methods import attribute, function, special_method
from contractc.pyeval.primitives import standins
from contractc.pyeval.primitives.comparisons import contains, truth
from contractc.pyeval.primitives.scalars import scalar, text
from contractc.pyeval.primitives.sequences import copy as shallow_copy
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import NONE, Bound, Constant, Symbolic, Value, boolean
from contractc.rules import const, negate
from contractc.rules.logic import make
from contractc.rules.sorts import STRING

_NO = Constant(False)

function(print, warnings.warn, warnings.simplefilter, warnings.filterwarnings)(lambda m, *args, **keywords: NONE)
function(logging.getLogger)(lambda m, name=NONE: Constant(logging.root))
function(typing.cast)(lambda m, typ, val: val)
function(functools.partial)(lambda m, target, /, *args, **keywords: Bound(target, args, keywords))
function(operator.attrgetter)(lambda m, name: Bound(lambda m, owner: _attribute_path(m, owner, name)))
function(operator.itemgetter)(lambda m, key: Bound(Constant(standins.item), (key,)))
function(math.prod)(lambda m, items: m.call(Constant(standins.prod), [items]))
function(keyword.iskeyword)(lambda m, word: boolean(contains(m, Constant(frozenset(keyword.kwlist)), word)))


@function(itertools.combinations)
def _combinations(m: Machine, iterable: Value, r: Value) -> Value:
    if r != Constant(2):
        raise Unsupported("only pairs are followed")
    return m.call(Constant(standins.pairs), [iterable])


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
    def one(held: Value) -> Value:
        spelled = m.call(own) if (own := special_method(m, held, "__fspath__")) else held
        return m.call(Constant(standins.PosixPath), [Symbolic(text(m, spelled), types.STR)])

    return cases(m, path, one)
