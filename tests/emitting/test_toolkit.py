from contractc.api import Helpers, ir, layout, naming


def test_a_group_breaks_only_when_it_and_what_follows_do_not_fit():
    call = ["f", layout.bracketed("(", ["one", layout.bracketed("[", ["a", "b"], "]")], ")"), ";"]
    assert layout.render(call, 15, 2) == "f(one, [a, b]);"
    assert layout.render(call, 14, 2) == "f(\n  one,\n  [a, b],\n);"


def test_a_hard_line_breaks_the_groups_around_it():
    doc = layout.bracketed("{", [["// note", layout.HARD_LINE, "a"], "b"], "}", edge=layout.LINE)
    assert layout.render(doc, 80, 4) == "{\n    // note\n    a,\n    b,\n}"


def test_helpers_bring_what_they_use():
    helpers = Helpers(
        'import re\n\nA = 1\n\ndef b():\n    """Unlike c."""\n\n    return A\n\n\ndef c():\n    return b()\n'
    )
    assert helpers.names == {"A", "b", "c"}
    assert helpers.select(["b"]) == ["A = 1", 'def b():\n    """Unlike c."""\n\n    return A']


def test_spellings():
    assert [naming.snake_case(name) for name in ("HTTPError", "URLs", "Base64Image")] == [
        "http_error",
        "urls",
        "base64_image",
    ]
    assert naming.pascal_case("kg.find_URL") == "KgFindURL"


def test_module_stems_are_short_and_distinct():
    modules = ["app.cases", "app.a.models", "app.b.models", "app.index", "index", "lib._types", "lib.types"]
    contract = ir.Contract(tuple(ir.Definition(m, m, "A", "A", m, ir.Null(), ("input",)) for m in modules))
    stems = naming.module_stems(contract, reserved={"index"})
    assert [stems[module] for module in modules[:5]] == ["cases", "a_models", "b_models", "app_index", "index_types"]
    assert len(set(stems.values())) == len(modules)
