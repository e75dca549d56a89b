"""Rewrite compiler/contractc/patterns/unicode.json by asking the regex engine in pydantic-core.

Run it by hand to move to a newer Unicode; that changes users' generated files.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic_core import SchemaValidator, core_schema

TABLE = Path(__file__).resolve().parents[1] / "compiler" / "contractc" / "patterns" / "unicode.json"

# Each entry is its long name, then its other names. A category's second name is the one that JavaScript is given.
CATEGORIES = """
Letter:L Cased_Letter:LC Uppercase_Letter:Lu Lowercase_Letter:Ll Titlecase_Letter:Lt Modifier_Letter:Lm Other_Letter:Lo
Mark:M:Combining_Mark Nonspacing_Mark:Mn Spacing_Mark:Mc Enclosing_Mark:Me Number:N Decimal_Number:Nd:digit
Letter_Number:Nl Other_Number:No Punctuation:P:punct Connector_Punctuation:Pc Dash_Punctuation:Pd Open_Punctuation:Ps
Close_Punctuation:Pe Initial_Punctuation:Pi Final_Punctuation:Pf Other_Punctuation:Po Symbol:S Math_Symbol:Sm
Currency_Symbol:Sc Modifier_Symbol:Sk Other_Symbol:So Separator:Z Space_Separator:Zs Line_Separator:Zl
Paragraph_Separator:Zp Other:C Control:Cc:cntrl Format:Cf Private_Use:Co Unassigned:Cn
"""
BINARY = """
Any ASCII Assigned Alphabetic:Alpha Uppercase:Upper Lowercase:Lower Cased White_Space:space:WSpace Join_Control:Join_C
Hex_Digit:Hex ASCII_Hex_Digit:AHex ID_Start:IDS ID_Continue:IDC XID_Start:XIDS XID_Continue:XIDC Ideographic:Ideo
Unified_Ideograph:UIdeo Math Dash Diacritic:Dia Quotation_Mark:QMark Bidi_Control:Bidi_C Variation_Selector:VS
Default_Ignorable_Code_Point:DI Noncharacter_Code_Point:NChar Pattern_Syntax:Pat_Syn Pattern_White_Space:Pat_WS
Emoji Emoji_Presentation:EPres Emoji_Modifier:EMod Emoji_Modifier_Base:EBase Emoji_Component:EComp
Extended_Pictographic:ExtPict Regional_Indicator:RI
"""
SCRIPTS = """
Common:Zyyy Inherited:Zinh Adlam:Adlm Arabic:Arab Armenian:Armn Balinese:Bali Bamum:Bamu Batak:Batk Bengali:Beng
Bopomofo:Bopo Braille:Brai Buginese:Bugi Buhid:Buhd Canadian_Aboriginal:Cans Chakma:Cakm Cham Cherokee:Cher
Coptic:Copt Cyrillic:Cyrl Devanagari:Deva Ethiopic:Ethi Georgian:Geor Glagolitic:Glag Gothic:Goth Greek:Grek
Gujarati:Gujr Gurmukhi:Guru Han:Hani Hangul:Hang Hanifi_Rohingya:Rohg Hanunoo:Hano Hebrew:Hebr Hiragana:Hira
Javanese:Java Kannada:Knda Katakana:Kana Kayah_Li:Kali Khmer:Khmr Lao:Laoo Latin:Latn Lepcha:Lepc Limbu:Limb Lisu
Malayalam:Mlym Mandaic:Mand Meetei_Mayek:Mtei Miao:Plrd Mongolian:Mong Myanmar:Mymr New_Tai_Lue:Talu Newa Nko:Nkoo
Ogham:Ogam Ol_Chiki:Olck Oriya:Orya Osage:Osge Runic:Runr Saurashtra:Saur Sinhala:Sinh Sundanese:Sund
Syloti_Nagri:Sylo Syriac:Syrc Tagalog:Tglg Tagbanwa:Tagb Tai_Le:Tale Tai_Tham:Lana Tai_Viet:Tavt Tamil:Taml
Telugu:Telu Thaana:Thaa Thai Tibetan:Tibt Tifinagh:Tfng Vai:Vaii Wancho:Wcho Yi:Yiii
"""

EVERYTHING = "".join(chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF)


def members(inside: str, text: str = EVERYTHING, flags: str = "") -> Iterator[str]:
    """Stretches of the text that a class matches, found by halving."""
    some, every = (
        SchemaValidator(core_schema.str_schema(pattern=flags + source)).isinstance_python
        for source in (f"[{inside}]", f"^[{inside}]*$")
    )
    pending = [text[start : start + 0x8000] for start in range(0, len(text), 0x8000)][::-1]
    while pending:
        part = pending.pop()
        if every(part):
            yield part
        elif some(part):
            pending += [part[len(part) // 2 :], part[: len(part) // 2]]


def steps(name: str) -> str:
    """The distances between the code points at which a property turns on and off."""
    edges: list[int] = []
    for part in members(rf"\p{{{name}}}"):
        first, end = ord(part[0]), ord(part[-1]) + 1
        if edges and (edges[-1] == first or (edges[-1], first) == (0xD800, 0xE000)):
            edges[-1] = end
        else:
            edges += [first, end]
    return " ".join(str(edge - before) for before, edge in zip([0, *edges], edges, strict=False))


def properties() -> Iterator[tuple[str, list[str]]]:
    for names in (entry.split(":") for entry in CATEGORIES.split()):
        yield names[1], names + [f"gc={name}" for name in names]
    for names in (entry.split(":") for entry in BINARY.split()):
        yield names[0], names
    for names in (entry.split(":") for entry in SCRIPTS.split()):
        yield f"Script={names[0]}", names + [f"sc={name}" for name in names]
        yield f"Script_Extensions={names[0]}", [f"scx={name}" for name in names]


def case_groups() -> str:
    cased = "".join(members(r"\p{Cased}\p{Changes_When_Casemapped}"))
    groups = sorted({"".join(members(letter, cased, "(?i)")) for letter in cased})
    return " ".join(group for group in groups if len(group) > 1)


def main() -> None:
    rows = [f"{json.dumps(name)}: {json.dumps([' '.join(names), steps(name)])}" for name, names in properties()]
    text = '{"properties": {\n' + ",\n".join(rows) + '\n},\n"cases": ' + json.dumps(case_groups()) + "}\n"
    TABLE.write_bytes(text.encode("ascii"))


if __name__ == "__main__":
    main()
