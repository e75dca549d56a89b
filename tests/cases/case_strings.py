"""Text lengths, patterns, normalisation and string formats."""

from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from pathlib import Path
from typing import Annotated
from uuid import UUID

from pydantic import (
    UUID4,
    AnyUrl,
    BaseModel,
    ConfigDict,
    EmailStr,
    Field,
    HttpUrl,
    IPvAnyAddress,
    SecretStr,
    StringConstraints,
)


class Reaction(BaseModel):
    label: str = Field(min_length=2, max_length=3)


class PostalEntry(BaseModel):
    code: str = Field(default="0000", pattern=r"^\d{4}$")
    town: str = Field(default="Bern", pattern=r"^\w+$")
    note: str = Field(default="box 1", pattern=r"\bbox\b")


class ReleaseTag(BaseModel):
    channel: str = Field(default="beta", pattern=r"(?i)^(alpha|beta)$")
    version: str = Field(default="1.0", pattern=r"\A(?P<major>[0-9]+)\.(?P<minor>[0-9]+)\z")
    branch: str = Field(default="fix/a", pattern=r"^(feat|fix)/[a-z\-\_]+$")


class NameBadge(BaseModel):
    name: str = Field(default="Ada", pattern=r"^\p{Lu}\p{L}*$")
    initial: str = Field(default="A", pattern=r"^.$")
    motto: str = Field(default="go", pattern=r"^\S+$")


class LegacyLogin(BaseModel):
    model_config = ConfigDict(regex_engine="python-re")

    handle: str = Field(pattern=r"^(?!admin)[a-z]+$")
    token: str = Field(default="a1", pattern=r"[0-9]\Z")
    greeting: str = Field(default="*hi*", pattern=r"^(?P<mark>[*_])[a-z]+(?P=mark)$")


class Hashtag(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5)]


class CountryFilter(BaseModel):
    code: Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Z]{2}$")]
    street: Annotated[str, StringConstraints(to_upper=True, max_length=6)] = "MAIN"


class SurveyAnswer(BaseModel):
    model_config = ConfigDict(str_min_length=2, str_max_length=8, str_strip_whitespace=True)

    answer: str
    topics: list[str] = []
    grade: str = Field(default="A", min_length=1)


class Subscriber(BaseModel):
    email: EmailStr


class Webhook(BaseModel):
    target: HttpUrl
    broker: AnyUrl | None = None


class TraceContext(BaseModel):
    trace: UUID
    session: UUID4 | None = None


class FirewallRule(BaseModel):
    source: IPv4Address | None = None
    gateway: IPv6Address | None = None
    subnet: IPv4Network | None = None


class NameServer(BaseModel):
    address: IPvAnyAddress
    serves: IPv6Network | None = None


class Credentials(BaseModel):
    password: SecretStr = Field(min_length=12)
    key_file: Path = Path("keys/default.pem")


TRACE = "0b0e7d6c-3f1a-4c52-9a77-5d2f6c1e8b90"

SAMPLES: dict[type[BaseModel], list[object]] = {
    Reaction: [
        {"label": "ok"},
        {"label": "😀😀😀"},
        {"label": "e\u0301"},
        {"label": "🇨🇭"},
        {"label": "😀"},
        {"label": ""},
        {"label": "nice"},
        {"label": "👨\u200d👩\u200d👧"},
        {"label": 42},
    ],
    PostalEntry: [
        {"code": "8001"},
        {"code": "٨٠٠١"},
        {"code": "8001\n"},
        {"code": "800²"},
        {"town": "Zürich"},
        {"town": "Zu\u0308rich"},
        {"town": "東京"},
        {"town": "St Gallen"},
        {"town": "m²"},
        {"note": "post box 7"},
        {"note": "ébox"},
        {"note": "boxes"},
    ],
    ReleaseTag: [
        {"channel": "ALPHA"},
        {"channel": "Beta"},
        {"channel": "gamma"},
        {"version": "12.4"},
        {"version": "12.4\n"},
        {"version": "A1.0z"},
        {"version": "1x0"},
        {"branch": "feat/dark-mode_on"},
        {"branch": "feat\\dark"},
        {"branch": "x\nfix/a"},
    ],
    NameBadge: [
        {"name": "Émile"},
        {"name": "Ωμέγα"},
        {"name": "émile"},
        {"name": "p{Lu}p{L}"},
        {"initial": "😀"},
        {"initial": "\r"},
        {"initial": "\u2028"},
        {"initial": "\n"},
        {"initial": "ab"},
        {"motto": "\ufeffgo"},
        {"motto": "go\u0085"},
        {"motto": "go\u00a0on"},
    ],
    LegacyLogin: [
        {"handle": "maria"},
        {"handle": "maria\n"},
        {"handle": "maria\n\n"},
        {"handle": "administrator"},
        {"handle": "bo", "token": "key7"},
        {"handle": "bo", "token": "key7\n"},
        {"handle": "bo", "token": "7Z"},
        {"handle": "bo", "greeting": "_hey_"},
        {"handle": "bo", "greeting": "_hey*"},
    ],
    Hashtag: [
        {"text": "  cats  "},
        {"text": "\tfives\n"},
        {"text": "\ufeff"},
        {"text": "\u001f"},
        {"text": "   "},
        {"text": "\u0085"},
        {"text": "\u3000\u00a0"},
        {"text": "kitten"},
    ],
    CountryFilter: [
        {"code": "CH"},
        {"code": "DE", "street": "straße"},
        {"code": "ch"},
        {"code": "CHE"},
        {"code": "DE", "street": "strasse"},
    ],
    SurveyAnswer: [
        {"answer": "no"},
        {"answer": "  eighteen  "},
        {"answer": "no", "grade": "B"},
        {"answer": "no", "topics": ["tax"]},
        {"answer": " y "},
        {"answer": "seventeen"},
        {"answer": "no", "topics": ["x"]},
        {"answer": "no", "grade": "excellent"},
    ],
    Subscriber: [
        {"email": "ana@example.com"},
        {"email": "ana+news@Mail.Example.org"},
        {"email": "josé@example.com"},
        {"email": "info@bücher.de"},
        {"email": "a=b@example.com"},
        {"email": "ana@example"},
        {"email": "ana..b@example.com"},
        {"email": "ana@printer.local"},
        {"email": "ana@-example.com"},
        {"email": "ana.example.com"},
        {"email": ""},
    ],
    Webhook: [
        {"target": "https://example.com"},
        {"target": "http://localhost:8000/hook?a=1#top"},
        {"target": "http://192.0.2.7/in"},
        {"target": "https://bücher.example/straße"},
        {"target": "ftp://example.com/a"},
        {"target": "example.com"},
        {"target": "https://"},
        {"target": "https://example.com:99999"},
        {"target": "https://example.com/" + "a" * 2100},
        {"target": "https://example.com", "broker": "amqp://queue.example:5672/jobs"},
        {"target": "https://example.com", "broker": "mailto:ops@example.com"},
        {"target": "https://example.com", "broker": "/jobs"},
    ],
    TraceContext: [
        {"trace": TRACE},
        {"trace": TRACE.upper()},
        {"trace": "00000000-0000-0000-0000-000000000000"},
        {"trace": "12345678-1234-1234-1234-123456789012"},
        {"trace": TRACE[:-1]},
        {"trace": TRACE[:-1] + "g"},
        {"trace": TRACE + "\n"},
        {"trace": TRACE, "session": TRACE},
        {"trace": TRACE, "session": "0b0e7d6c-3f1a-1c52-9a77-5d2f6c1e8b90"},
        {"trace": TRACE, "session": "0b0e7d6c-3f1a-4c52-1a77-5d2f6c1e8b90"},
    ],
    FirewallRule: [
        {"source": "192.0.2.1"},
        {"source": "192.0.2.256"},
        {"source": "192.0.02.1"},
        {"source": "2001:db8::1"},
        {"gateway": "2001:DB8:0:0:0:0:0:1"},
        {"gateway": "::ffff:192.0.2.1"},
        {"gateway": "fe80::1%eth0"},
        {"gateway": "2001::db8::1"},
        {"subnet": "192.0.2.0/24"},
        {"subnet": "192.0.2.1/24"},
        {"subnet": "192.0.2.0/33"},
    ],
    NameServer: [
        {"address": "203.0.113.53"},
        {"address": "2001:db8::53", "serves": "fd00:1::/48"},
        {"address": "ns.example"},
        {"address": "203.0.113.53/32"},
        {"address": "203.0.113.53", "serves": "fd00:1::8/48"},
    ],
    Credentials: [
        {"password": "correct horse"},
        {"password": "twelve chars", "key_file": "/srv/app/../key.pem"},
        {"password": "elevenchars"},
        {"password": 123456789012},
        {"password": "twelve chars", "key_file": 7},
    ],
}
