"""Text, and the formats that it can have."""

import ipaddress
import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from .issues import Issues, Memo, Shape, fault, wrong_type
from .scalars import size_issues

# Unicode's White_Space, which is narrower than what str.strip() removes.
WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)


class Format(NamedTuple):
    noun: str
    test: Callable[[str], object]

    def fits(self, text: str) -> bool:
        try:
            return bool(self.test(text))
        except ValueError:
            return False


class String(Shape):
    """Lengths and patterns apply to the text without any `trim` characters at its ends."""

    def __init__(
        self,
        *patterns: re.Pattern[str],
        format: Format | None = None,
        min_length: int = 0,
        max_length: int | None = None,
        trim: str = "",
    ) -> None:
        self.patterns = patterns
        self.format = format
        self.lengths = min_length, max_length
        self.trim = trim

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not str:
            return wrong_type("a string")
        text = value.strip(self.trim)
        issues = size_issues(len(text), "character", *self.lengths)
        # A length limit also bounds the time that the author's patterns can take.
        if any(issue.code == "too_long" for issue in issues):
            return issues
        for pattern in self.patterns:
            if not pattern.search(text):
                shown = pattern.pattern if len(pattern.pattern) <= 200 else "its pattern"
                issues += fault("pattern", f"Must match {shown}")
        if self.format and not self.format.fits(value):
            issues += fault("format", f"Expected {self.format.noun}")
        return issues


def uuid_format(version: str = "") -> Format:
    middle = f"{version}[0-9a-f]{{3}}-[89ab]" if version else "[0-9a-f]{4}-[0-9a-f]"
    pattern = "[0-9a-f]{8}-[0-9a-f]{4}-" + middle + "[0-9a-f]{3}-[0-9a-f]{12}"
    noun = f"a version {version} UUID" if version else "a UUID"
    return Format(noun, re.compile(pattern, re.ASCII | re.IGNORECASE).fullmatch)


UUID = uuid_format()

UUID1 = uuid_format("1")

UUID3 = uuid_format("3")

UUID4 = uuid_format("4")

UUID5 = uuid_format("5")

UUID6 = uuid_format("6")

UUID7 = uuid_format("7")

UUID8 = uuid_format("8")

IP = Format("an address, IPv4 or IPv6", ipaddress.ip_address)

IPV4 = Format("an IPv4 address", ipaddress.IPv4Address)

IPV6 = Format("an IPv6 address", ipaddress.IPv6Address)

IP_NETWORK = Format("a network, IPv4 or IPv6", ipaddress.ip_network)

IPV4_NETWORK = Format("an IPv4 network", ipaddress.IPv4Network)

IPV6_NETWORK = Format("an IPv6 network", ipaddress.IPv6Network)

IP_INTERFACE = Format("an interface, IPv4 or IPv6", ipaddress.ip_interface)

IPV4_INTERFACE = Format("an IPv4 interface", ipaddress.IPv4Interface)

IPV6_INTERFACE = Format("an IPv6 interface", ipaddress.IPv6Interface)


MAILBOX_WORD = re.compile(r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~\x80-\U0010ffff-]+")
SPECIAL_USE_DOMAINS = {"arpa", "invalid", "local", "localhost", "onion", "test"}


def is_email(text: str) -> bool:
    if len(text.encode()) > 254:
        return False
    mailbox, _, domain = text.partition("@")
    categories = [unicodedata.category(character)[0] for character in mailbox]
    labels = unicodedata.normalize("NFKC", domain).lower().replace("\u3002", ".").split(".")
    return (
        all(map(MAILBOX_WORD.fullmatch, mailbox.split(".")))
        and categories[0] != "M"
        and {"C", "Z"}.isdisjoint(categories)
        and len(labels) > 1
        and all(map(is_domain_label, labels))
        and labels[-1] not in SPECIAL_USE_DOMAINS
        and not (labels[-1].isascii() and labels[-1][-1].isdigit())
    )


def is_domain_label(label: str) -> bool:
    """IDNA's rules, with Unicode categories in place of its tables."""
    if label.startswith("xn--"):
        label = label[4:].encode("ascii").decode("punycode")
        if label.isascii():
            return False
    categories = [unicodedata.category(character) for character in label.replace("-", "")]
    return (
        0 < (len(label) if label.isascii() else 4 + len(label.encode("punycode"))) <= 63
        and "-" not in (label[0], label[-1])
        and label[2:4] != "--"
        and {"Ll", "Lm", "Lo", "Mc", "Mn", "Nd"}.issuperset(categories)
        and categories[0][0] != "M"
    )


EMAIL = Format("an email address", is_email)
