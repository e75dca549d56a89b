"""The parts of a valid URL, normalised as the WHATWG standard says."""

import ipaddress
import re
import unicodedata
import urllib.parse
from typing import Any

from .rules import not_null
from .urls import (
    CONTROLS_AND_SPACE,
    SPECIAL_SCHEMES,
    URL_HOST_AND_PORT,
    URL_SCHEME,
    url_authority,
    url_host,
    url_number,
)

USUAL_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}


def percent_encoded(text: str, also: str = "") -> str:
    """With escapes for controls, for all that is not ASCII, and for some more characters."""
    plain = bytes(point for point in range(0x20, 0x7F) if chr(point) not in also)
    return urllib.parse.quote(text, plain)


def normal_host(scheme: str, host: str) -> str:
    """Compatibility forms and case folding stand in for IDNA's tables."""
    if host.startswith("["):
        # Not the address's own text, whose form changes from one Python to the next.
        pieces = ipaddress.IPv6Address(host[1:-1]).packed.hex(":", 2).split(":")
        text = ":".join(f"{int(piece, 16):x}" for piece in pieces)
        zeros = max(re.findall(r"\b0(?::0)+\b", text), key=len, default=None)
        return "[" + (re.sub(rf":?\b{zeros}\b:?", "::", text, count=1) if zeros else text) + "]"
    if scheme not in SPECIAL_SCHEMES:
        return percent_encoded(host)
    host = re.sub("[\xad\u200b\u2060\ufe00-\ufe0f\ufeff]", "", urllib.parse.unquote(host))
    host = unicodedata.normalize("NFKC", host).replace("\u3002", ".").replace("\u1e9e", "\xdf")
    host = re.sub("[^\xdf\u03c2]+", lambda run: run[0].casefold(), host)
    host = unicodedata.normalize("NFC", host)
    labels = host.removesuffix(".").split(".")
    if re.fullmatch("[0-9]+|0x[0-9a-f]*", labels[-1]):
        *leading, last = map(url_number, labels)
        return str(ipaddress.IPv4Address(int.from_bytes(bytes(leading).ljust(4, b"\0")) + last))
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}"
        for label in host.split(".")
    )


def normal_path(path: str) -> str:
    """A path that starts with a slash, without its dot segments."""
    kept: list[str] = []
    segments = path.split("/")[1:]
    for count, segment in enumerate(segments, 1):
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        if dots not in (".", ".."):
            kept.append(percent_encoded(segment, ' "#<>?`{}'))
        elif count == len(segments):
            kept.append("")
    return "".join(f"/{segment}" for segment in kept)


def url_parts(text: str) -> dict[str, Any]:
    """None stands for a part that is not there. Raises for text that is not a URL."""
    text = re.sub("[\t\n\r]", "", text.strip(CONTROLS_AND_SPACE))
    scheme, rest = not_null(URL_SCHEME.fullmatch(text)).groups()
    scheme = scheme.lower()
    is_special = scheme in SPECIAL_SCHEMES
    rest, has_fragment, fragment = rest.partition("#")
    rest, has_query, query = rest.partition("?")
    authority = url_authority(scheme, rest)
    host = url_host(scheme, authority)
    host = host and normal_host(scheme, host)

    path = rest.replace("\\", "/") if is_special else rest
    has_slashes = is_special or path.startswith("//")
    if is_special and scheme != "file":
        path = path.lstrip("/")[len(authority) :]
    elif path.startswith("//"):
        path = path[2 + len(authority) :]
    if is_special:
        path = "/" + path.removeprefix("/")
    path = normal_path(path) if path.startswith("/") else percent_encoded(path)
    if scheme == "file":
        path = "/" + path.lstrip("/")

    credentials, _, place = authority.rpartition("@")
    username, password = (
        percent_encoded(part, ' "#<>?`{}/:;=@[\\]^|') for part in credentials.partition(":")[::2]
    )
    digits = not_null(URL_HOST_AND_PORT.fullmatch(place))[2]
    port = USUAL_PORTS.get(scheme) if digits is None or place[-1] == ":" else int(digits or 0)
    query = percent_encoded(query, ' "#<>' + "'" * is_special)
    fragment = percent_encoded(fragment, ' "<>`')

    credentials = f"{username}:{password}".removesuffix(":")
    place = host if port == USUAL_PORTS.get(scheme) else f"{host}:{port}"
    start = f"//{credentials and credentials + '@'}{place}" if has_slashes else ""
    start = start or "/." * path.startswith("//")
    return {
        "scheme": scheme,
        "username": username or None,
        "password": password or None,
        "host": host or None,
        "port": port,
        "path": path or None,
        "query": query if has_query else None,
        "fragment": fragment if has_fragment else None,
        "href": f"{scheme}:{start}{path}{has_query}{query}{has_fragment}{fragment}",
    }
