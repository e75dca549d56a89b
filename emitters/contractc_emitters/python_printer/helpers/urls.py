"""Absolute URLs, by the WHATWG standard's reasons to refuse one."""

import ipaddress
import re
import unicodedata
import urllib.parse
from typing import Any

from .issues import Issues, Memo, Shape, fault, wrong_type
from .scalars import size_issues

URL_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*+):(.*)", re.DOTALL)
URL_HOST_AND_PORT = re.compile(r"(\[[^\]]*+\]|[^:]*+)(?::0*+([0-9]{0,5}))?")
URL_NUMBER = re.compile(r"0x([0-9a-f]*+)|0([0-7]*+)|([1-9][0-9]{0,9})")
SPECIAL_SCHEMES = {"http", "https", "ws", "wss", "ftp", "file"}
BARRED_FROM_HOSTS = frozenset("\0\t\n\r #/:<>?@[\\]^|")
CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))


def url_authority(scheme: str, rest: str) -> str:
    """What stands between the scheme and the path; empty when nothing does."""
    if scheme in SPECIAL_SCHEMES:
        rest = rest.replace("\\", "/")
        if scheme != "file":
            rest = "//" + rest.lstrip("/")
    return re.split("[/?#]", rest[2:], maxsplit=1)[0] if rest.startswith("//") else ""


def url_host(scheme: str, authority: str) -> str:
    """The host, which may be empty. Raises ValueError for a malformed authority."""
    if scheme == "file":
        if re.fullmatch("|[A-Za-z][:|]|localhost", authority, re.IGNORECASE):
            return ""
        host = authority
    else:
        parts = URL_HOST_AND_PORT.fullmatch(authority.rpartition("@")[2])
        if not parts or int(parts[2] or 0) > 65535:
            raise ValueError("bad port")
        host = parts[1]
    if not host and (authority or scheme in SPECIAL_SCHEMES):
        raise ValueError("empty host")
    if host.startswith("[") and host.endswith("]") and "%" not in host:
        ipaddress.IPv6Address(host[1:-1])
    elif scheme in SPECIAL_SCHEMES:
        check_domain(urllib.parse.unquote(host, errors="strict"))
    elif not BARRED_FROM_HOSTS.isdisjoint(host):
        raise ValueError("bad host")
    return host


def check_domain(domain: str) -> None:
    """Raises ValueError for a bad one. Unicode categories stand in for IDNA's tables."""
    # Normalising takes quadratic time at worst.
    if len(domain) > 10_000 and not domain.isascii():
        raise ValueError("bad domain")
    domain = re.sub("[\xad\u200b\u2060\ufe00-\ufe0f\ufeff]", "", domain)
    domain = unicodedata.normalize("NFKC", domain).lower().replace("\u3002", ".")
    if not domain or not BARRED_FROM_HOSTS.isdisjoint(domain) or "%" in domain:
        raise ValueError("bad domain")
    labels = domain.removesuffix(".").split(".")
    for label in filter(None, labels):
        if label.startswith("xn--"):
            label = label[4:].encode("ascii").decode("punycode") if len(label) <= 2000 else ""
            if label.isascii():
                raise ValueError("bad punycode")
        joined = label.replace("\u200c", "").replace("\u200d", "")
        if not joined.isprintable() or unicodedata.category(label[0])[0] == "M":
            raise ValueError("bad label")
    if re.fullmatch("[0-9]+|0x[0-9a-f]*", labels[-1]):
        *leading, last = map(url_number, labels)
        if len(leading) > 3 or max(leading, default=0) > 255 or last >= 256 ** (4 - len(leading)):
            raise ValueError("bad IPv4 address")


def url_number(label: str) -> int:
    if not (number := URL_NUMBER.fullmatch(label)):
        raise ValueError("bad IPv4 address")
    hexadecimal, octal, plain = number.groups("0")
    return int(hexadecimal or "0", 16) + int(octal or "0", 8) + int(plain)


class Url(Shape):
    def __init__(
        self,
        *schemes: str,
        max_length: int | None = None,
        host_required: bool = False,
        multi_host: bool = False,
    ) -> None:
        self.schemes = schemes
        self.max_length = max_length
        self.host_required = host_required
        self.multi_host = multi_host

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not str:
            return wrong_type("a string")
        parts = URL_SCHEME.fullmatch(re.sub("[\t\n\r]", "", value.strip(CONTROLS_AND_SPACE)))
        if not parts:
            return fault("format", "Expected an absolute URL")
        scheme = parts[1].lower()
        authority = url_authority(scheme, parts[2])
        authorities = authority.split(",") if self.multi_host else [authority]
        try:
            size = len(value.encode())
            hosts = [url_host(scheme, one) for one in authorities]
        except ValueError:
            return fault("format", "Expected a well-formed URL")
        if not all(hosts) and (self.host_required or len(hosts) > 1):
            return fault("format", "Expected a URL with a host")
        if self.schemes and scheme not in self.schemes:
            return fault("format", f"Expected a URL whose scheme is {' or '.join(self.schemes)}")
        return size_issues(size, "byte", 0, self.max_length)
