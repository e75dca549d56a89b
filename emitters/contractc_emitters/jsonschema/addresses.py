"""Email addresses, URLs and IP addresses. The formats `email`, `uri` and `ipv6` refuse values that models send."""

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context, in_words
from contractc_emitters.jsonschema.keywords import Schema, all_of, any_of, sizes
from contractc_emitters.jsonschema.regexes import END, any_case, either, one_line

_ATOM = r'[^\x00-\x20"(),.:;<>@\[\\\]\x7f]+'
_LETTERS = r"[^\x00-/:-@\[-`\{-\x7f]+"
_RESERVED = r"(?:@[A-Za-z0-9-]*|\.(?:arpa|invalid|local|localhost|onion|test)) *$"
_EMAIL = rf"^ *{_ATOM}(?:\.{_ATOM})*@{_LETTERS}(?:(?:\.|-+){_LETTERS})* *$"

_WEB_SCHEMES = frozenset({"http", "https", "ws", "wss", "ftp"})
_PORT = "0*(?:[0-9]{0,4}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])"
_AUTHORITY = rf"[/\\]*(?:[^/\\?#]*@)?(?:\[[0-9a-fA-F:.]+\]|[^ /\\?#@:\[\]<>^|]+)(?::{_PORT})?(?:[/\\?#]|$)"

_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_IPV4 = rf"(?:{_OCTET}\.){{3}}{_OCTET}"
_GROUP = "[0-9a-fA-F]{1,4}"
# `::` stands for at least one of the eight groups, and an IPv4 ending for two.
_NOT_EIGHT = rf"(?!(?::{{0,2}}{_GROUP}(?=[:.])){{7}}(?:\.|:+[0-9a-fA-F]))"
_IPV6 = (
    f"(?:(?:{_GROUP}:){{6}}(?:{_GROUP}:{_GROUP}|{_IPV4})"
    f"|{_NOT_EIGHT}(?:{_GROUP}(?::{_GROUP}){{0,6}})?::(?:(?:{_GROUP}:){{0,6}}(?:{_GROUP}|{_IPV4}))?)(?:%[^%/]+)?"
)
_MASK = (
    rf"(?=(?:[0-9]+\.){{3}}[0-9]+{END})"
    r"(?:(?:255\.)*(?:255|254|252|248|240|224|192|128|0)(?:\.0)*|(?:0\.)*(?:127|63|31|15|7|3|1|0)(?:\.255)*)"
)
_IP = {
    "4": (_IPV4, f"(?:/(?:0*(?:3[0-2]|[12]?[0-9])|{_MASK}))?"),
    "6": (_IPV6, "(?:/0*(?:12[0-8]|1[01][0-9]|[1-9]?[0-9]))?"),
}


def named(format_: ir.Format, context: Context) -> Schema:
    if format_ == "email":
        context.lose("email", "more than the shape of an email address, such as its length or an international domain")
        return context.format("email-address", "An email address.", {"pattern": _EMAIL, "not": {"pattern": _RESERVED}})
    family, _, role = format_.partition("-")
    if role == "network":
        context.lose("network", "that a network has no host bits set")
    return any_of(_ip(version, role, context) for version in family[3:] or "46")


def _ip(version: str, role: str, context: Context) -> Schema:
    address, prefix = _IP[version]
    whole = address + (prefix if role else "")
    # An IPv6 zone may hold anything, a line feed too.
    keywords = one_line(whole) if version == "4" else {"pattern": f"^{whole}{END}"}
    if version == "4" and not role:
        keywords["format"] = "ipv4"
    role = role or "address"
    return context.format(f"ipv{version}-{role}", f"An IPv{version} {role}.", keywords)


def url(node: ir.Url, context: Context) -> Schema:
    context.lose("url", "more than the shape of a URL, such as whether its host name is valid")
    length = sizes("Length", None, node.max_length)
    scheme = either(map(any_case, node.schemes)) if node.schemes else "[A-Za-z][A-Za-z0-9+.-]*"
    listed = " or ".join(node.schemes)
    if node.schemes and context.style != "exact":
        keywords = {"pattern": f"^{scheme}:"}
        return context.format("url", f"A URL with the scheme {listed}.", keywords) | length
    if node.schemes and _WEB_SCHEMES.issuperset(node.schemes) and not node.multi_host:
        name = "-".join([*node.schemes, "url"])
        return context.format(name, f"A URL with the scheme {listed}.", {"pattern": f"^{scheme}:{_AUTHORITY}"}) | length
    if not node.schemes:
        return context.format("absolute-url", "An absolute URL.", {"pattern": f"^{scheme}:"}) | length
    return all_of({"type": "string", "pattern": f"^{scheme}:"}, length, in_words(f"a URL with the scheme {listed}"))
