"""Tests of a string's characters, such as `isdigit` and loops over it, as patterns."""

from collections.abc import Iterable

from contractc import ir
from contractc.frontends.pydantic.validators.values import Parts, Tally, Untranslatable
from contractc.rules import const, matches, negate

# Digits that are not decimal, such as superscripts. Unicode has promised to add no more.
_OTHER_DIGITS = (
    r"\xB2\xB3\xB9\u1369-\u1371\u19DA\u2070\u2074-\u2079\u2080-\u2089\u2460-\u2468\u2474-\u247C\u2488-\u2490\u24EA"
    r"\u24F5-\u24FD\u24FF\u2776-\u277E\u2780-\u2788\u278A-\u2792\x{10A40}-\x{10A43}\x{10E60}-\x{10E68}"
    r"\x{11052}-\x{1105A}\x{1F100}-\x{1F10A}"
)
CLASSES = {
    "isalnum": r"\p{L}\p{N}",
    "isalpha": r"\p{L}",
    "isascii": r"\x00-\x7F",
    "isdecimal": r"\d",
    "isdigit": rf"\d{_OTHER_DIGITS}",
    "islower": r"\p{Lowercase}",
    "isprintable": r"\p{L}\p{M}\p{N}\p{P}\p{S} ",
    "isspace": r"\s\x1C-\x1F",
    "isupper": r"\p{Uppercase}",
}
"""What each method of `str` accepts in a string of one character, as the inside of a Rust class."""
_KEPT = {r"\D": r"\d", r"[^\d]": r"\d", "[^0-9]": "0-9"}
_MOST_COUNTED = 1000


def _listed(characters: Iterable[str]) -> str:
    """The inside of a class, with runs of letters and digits as ranges."""
    runs: list[list[str]] = []
    for character in sorted(set(characters)):
        if runs and character.isalnum() and runs[-1][-1].isalnum() and ord(runs[-1][-1]) + 1 == ord(character):
            runs[-1].append(character)
        else:
            runs.append([character])
    return "".join(f"{_one(run[0])}-{_one(run[-1])}" if len(run) > 2 else "".join(map(_one, run)) for run in runs)


def _one(character: str) -> str:
    if character in r"\[]^-&~":
        return "\\" + character
    return character if " " <= character <= "~" else f"\\x{{{ord(character):X}}}"


def method_pattern(method: str, ignored: str = "") -> ir.Pattern:
    """What a method accepts, once the `ignored` characters are taken out of the string."""
    wanted, skipped = CLASSES[method], _listed(ignored)
    if any(not character.isascii() or getattr(character, method)() or character.isalpha() for character in ignored):
        raise Untranslatable
    if method in ("islower", "isupper"):
        banned = CLASSES["isupper" if method == "islower" else "islower"] + r"\p{Lt}"
        return ir.Pattern(f"^[^{wanted}{banned}]*{wanted}[^{banned}]*$")
    if ignored:
        return ir.Pattern(f"^[{skipped}]*[{wanted}][{wanted}{skipped}]*$")
    return ir.Pattern(f"^[{wanted}]{'*' if method in ('isascii', 'isprintable') else '+'}$")


_CLASS_OF = {method_pattern(method): inside for method, inside in CLASSES.items()}


def any_character(text: ir.Expr, var: ir.Var, test: ir.Expr) -> ir.Expr:
    """Whether a test of `var` holds for some character of a string."""
    negated, inside = _class(test, var)
    return matches(text, ir.Pattern(f"[{'^' * negated}{inside}]"))


def occurrences(text: ir.Expr, var: ir.Var, test: ir.Expr) -> Tally:
    """For how many characters of a string a test of `var` holds."""
    return _tally(text, *_class(test, var))


def occurrences_of(text: ir.Expr, characters: str, *, negated: bool = False) -> Tally:
    return _tally(text, negated, _listed(characters))


def left_after_removing(text: ir.Expr, pattern: str) -> Tally:
    """The length of `re.sub(pattern, "", text)`, for the usual ways to keep only digits."""
    if (kept := _KEPT.get(pattern.removesuffix("+"))) is None:
        raise Untranslatable
    return _tally(text, False, kept)


def words(text: ir.Expr) -> Tally:
    space = CLASSES["isspace"]
    return Tally(text, f"[{space}]*[^{space}]+(?:[{space}]|$)")


def _tally(text: ir.Expr, negated: bool, inside: str) -> Tally:
    return Tally(text, f"[{'^' * (not negated)}{inside}]*[{'^' * negated}{inside}]")


def at_least(tally: Tally, count: int) -> ir.Expr:
    count -= tally.extra
    if count > _MOST_COUNTED:
        raise Untranslatable("it counts too far")
    steps = tally.step if count == 1 else f"(?:{tally.step}){{{count}}}"
    return matches(tally.text, ir.Pattern(f"^{steps}")) if count > 0 else const(True)


def parts(size: Tally, total: Tally | None = None) -> Parts:
    return Parts("rules can only count the parts of a string", at_least(size, 1), None, size, total)


def _class(test: ir.Expr, var: ir.Var) -> tuple[bool, str]:
    """Whether the class is negated, and its inside."""
    match test:
        case ir.Const(ir.Json("true")):
            return False, r"\s\S"
        case ir.Matches(text, pattern) if text == var and pattern in _CLASS_OF:
            return False, _CLASS_OF[pattern]
        case ir.Call("contains" | "eq" | "ne", (ir.Const() as fixed, other) | (other, ir.Const() as fixed)):
            options = fixed.value.value if test.op == "contains" else [fixed.value.value]
            characters = [option for option in options if isinstance(option, str) and len(option) == 1]
            if other == var and characters and (test.op != "contains" or test.args[1] == var):
                return test.op == "ne", _listed(characters)
        case ir.Call("lt" | "le" | "gt" | "ge", (ir.Const() as fixed, other) | (other, ir.Const() as fixed)):
            if other == var and len(bound := fixed.value.value) == 1:
                is_below = (test.op in ("lt", "le")) == (test.args[0] == var)
                is_strict = test.op in ("lt", "gt")
                last = ord(bound) - (is_below == is_strict)  # Of the characters on the lower side.
                if last >= 0 and not 0xD800 <= last <= 0xDFFF:
                    return not is_below, rf"\x00-{_one(chr(last))}"
        case ir.Call("not", (inner,)):
            negated, inside = _class(inner, var)
            return not negated, inside
        case ir.Call("or"):
            parts = (_class(arg, var) for arg in test.args)
            return False, "".join(f"[^{inside}]" if negated else inside for negated, inside in parts)
        case ir.Call("and"):
            return True, _class(negate(test), var)[1]
    raise Untranslatable("it tests characters in a way that no pattern says")
