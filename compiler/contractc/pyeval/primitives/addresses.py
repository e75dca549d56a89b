"""IP addresses and networks, which are held as their text."""

import ipaddress
from collections.abc import Callable

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of
from contractc.pyeval.methods import attribute, function, method
from contractc.pyeval.primitives.comparisons import truth
from contractc.pyeval.primitives.scalars import text
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import Constant, Symbolic, Value, boolean
from contractc.rules import conjoin, const, negate
from contractc.rules.logic import FALSE, fresh, loop, make
from contractc.rules.sorts import STRING

_NO, _YES = Constant(False), Constant(True)


# Versions of Python disagree on some of these, so each counts only if the backend's own says so.
_PRIVATE = (
    "0.0.0.0/8", "10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24", "192.0.0.0/29",
    "192.0.0.170/31", "192.0.2.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24",
    "240.0.0.0/4", "::/128", "::1/128", "::ffff:0:0/96", "64:ff9b:1::/48", "100::/64", "2001::/23", "2001:db8::/32",
    "2002::/16", "3fff::/20", "fc00::/7", "fe80::/10",
)  # fmt: skip
_PUBLIC = (
    "192.0.0.9/32", "192.0.0.10/32", "2001:1::1/128", "2001:1::2/128", "2001:3::/32", "2001:4:112::/48", "2001:20::/28",
    "2001:30::/28",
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
    is_network = class_of(value) in _NETWORKS

    def holds(block: str) -> bool:
        whole = ipaddress.ip_network(block)
        samples = [whole] if is_network else [whole[0], whole[whole.num_addresses // 2], whole[-1]]
        return all(getattr(sample, name) for sample in samples)

    def is_in(blocks: list[str]) -> ir.Expr:
        blocks = [each for each in blocks if ipaddress.ip_network(each).version == _VERSIONS[class_of(value) or object]]
        block = fresh("network", STRING)
        return loop("any", block, const(blocks), make("in_network", _address_text(value), block)) if blocks else FALSE

    own = _RANGES[name]
    mapped = [f"::ffff:{block.partition('/')[0]}/{96 + int(block.partition('/')[2])}" for block in own if "." in block]
    holes = [block for block in _PUBLIC if name == "is_private" and not holds(block) and _is_within(block, own, holds)]
    return boolean(conjoin(is_in([block for block in (*own, *mapped) if holds(block)]), negate(is_in(holes))))


def _is_within(block: str, blocks: tuple[str, ...], holds: Callable[[str], bool]) -> bool:
    return any(holds(other) and ipaddress.ip_network(block)[0] in ipaddress.ip_network(other) for other in blocks)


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
