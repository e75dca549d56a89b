"""The parts of the standard library and of Pydantic that give the same results everywhere. Their source is not read."""

import pathlib
import sys
import sysconfig
from functools import cache

_WHOLE = """
    __future__ abc annotated_types array base64 binascii bisect builtins calendar cmath codecs collections colorsys
    contextlib copy csv dataclasses datetime decimal difflib encodings.idna enum errno fnmatch fractions functools
    hashlib heapq hmac html ipaddress itertools json keyword math numbers operator pathlib pprint pydantic pydantic_core
    re shlex stat statistics string struct textwrap tomllib types typing typing_extensions unicodedata urllib.parse
    warnings zlib
"""
_PARTS = {
    "http": "HTTPStatus HTTPMethod client.responses",
    "inspect": "cleandoc getdoc isclass isfunction signature Parameter",
    "io": "StringIO BytesIO DEFAULT_BUFFER_SIZE",
    "logging": "CRITICAL FATAL ERROR WARNING WARN INFO DEBUG NOTSET getLevelName getLogger",
    "os": "sep extsep curdir pardir fspath PathLike path.join path.basename path.dirname path.splitext path.normpath",
    "sys": "maxsize maxunicode float_info intern",
    "uuid": "UUID uuid3 uuid5 NAMESPACE_DNS NAMESPACE_URL NAMESPACE_OID NAMESPACE_X500",
    "zoneinfo": "ZoneInfo",
}
_ALLOWED = {*_WHOLE.split(), *(f"{module}.{name}" for module, names in _PARTS.items() for name in names.split())}
_EXCEPT = {
    "builtins": "open input eval exec compile __import__ globals locals id hash breakpoint help",
    "codecs": "open",
    "contextlib": "chdir",
    "datetime": "now utcnow today fromtimestamp",
    "hashlib": "file_digest",
    "logging": "level handlers isEnabledFor getEffectiveLevel",
    "pathlib": " ".join({*dir(pathlib.Path)} - {*dir(pathlib.PurePath)}),
    "pydantic": "Secret SecretStr SecretBytes BaseSettings env_settings get_secret_value parse_file ImportString",
}
_DENIED = {module: frozenset(names.split()) for module, names in _EXCEPT.items()}
_PACKAGES = frozenset({"annotated_types", "pydantic", "pydantic_core", "pydantic_settings", "typing_extensions"})


def is_library(module: str) -> bool:
    """Whether the tables here decide for a module. A project's own `types.py` is not the standard library's."""
    top = module.partition(".")[0]
    if top in _PACKAGES or top == "builtins":
        return True
    file = getattr(sys.modules.get(top), "__file__", None) if top in sys.stdlib_module_names else ""
    return file is None or _is_standard(file)


@cache
def _is_standard(file: str) -> bool:
    return file.startswith((sysconfig.get_path("stdlib"), str(pathlib.Path(sysconfig.__file__).parent)))


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file or _is_standard(file)


def is_allowed(names: tuple[str, ...]) -> bool:
    """For the parts of a dotted name, such as `datetime.date.min`."""
    is_listed = any(".".join(names[:length]) in _ALLOWED for length in range(1, len(names) + 1))
    return is_listed and denied_attributes(names[0]).isdisjoint(names[1:2] if names[0] == "builtins" else names[1:])


def denied_attributes(module: str) -> frozenset[str]:
    """Those by which an allowed module's objects reach outside, as `Path.read_text` does."""
    return _DENIED.get(module, frozenset())
