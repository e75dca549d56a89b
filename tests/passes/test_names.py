import pytest

import contractc

HEAD = "from pydantic import *\nfrom typing_extensions import TypedDict\n"
TWO_VIEWS = "class User(BaseModel):\n    password: str = Field(exclude=True)\n"


def exports(result):
    return {definition.name: (definition.id, *definition.aliases) for definition in result.contract.definitions}


def test_a_difference_between_views_reaches_every_user(project):
    text = (
        HEAD + TWO_VIEWS + "class Team(BaseModel):\n    lead: User\n    sub: list['Team']\nclass Tag(BaseModel): ...\n"
    )
    assert exports(project.compile(text)) == {
        "User": ("models:User",),
        "UserInput": ("models:User@input",),
        "Team": ("models:Team",),
        "TeamInput": ("models:Team@input",),
        "Tag": ("models:Tag", "TagInput"),
    }
    assert list(exports(project.compile(text, view="input"))) == ["User", "Team", "Tag"]


def test_a_users_name_beats_a_generated_one(project):
    found = exports(project.compile(HEAD + TWO_VIEWS + "class UserInput(BaseModel): ...\n"))
    assert found["UserInput"] == ("models:UserInput", "UserInputInput")
    assert found["UserInputView"] == ("models:User@input",)


def test_a_source_beats_what_it_refers_to_and_the_runtime_beats_both(project):
    project.write("billing.py", HEAD + "class Item(BaseModel):\n    cents: int\n")
    text = (
        HEAD + "import billing\nclass Item(BaseModel):\n    bill: billing.Item\nclass ValidationError(BaseModel): ...\n"
    )
    assert list(exports(project.compile(text, view="output"))) == ["BillingItem", "Item", "ModelsValidationError"]
    renamed = project.compile(text, view="output", rename={"billing:Item": "Item", "ValidationError": "Problem"})
    assert exports(renamed) == {
        "Item": ("billing:Item",), "ModelsItem": ("models:Item",), "Problem": ("models:ValidationError",),
    }  # fmt: skip


def test_names_that_differ_only_in_case_get_separate_files(project):
    text = HEAD + "class URL(BaseModel): ...\nclass Url(BaseModel): ...\n"
    assert list(exports(project.compile(text, view="output"))) == ["URL", "ModelsUrl"]


def test_a_type_that_inherits_config_is_named_for_its_user(project):
    text = HEAD + "class _Paging(TypedDict):\n    limit: int\n"
    for name, config in [("Sealed", "extra='forbid'"), ("Open", ""), ("Stripped", "str_strip_whitespace=True")]:
        text += f"class {name}(BaseModel, {config}):\n    paging: _Paging\n"
    names = list(exports(project.compile(text, view="output")))
    assert names == ["_Paging", "_PagingInSealed", "Sealed", "Open", "Stripped"]


@pytest.mark.parametrize(
    ("rename", "phrase"),
    [
        ({"Usr": "A"}, "Did you mean `User`"),
        ({"User": "a b"}, "not an identifier"),
        ({"User": "Violation"}, "reserved"),
    ],
)
def test_a_bad_rename(project, rename, phrase):
    with pytest.raises(contractc.CompileError, match=phrase):
        project.compile(HEAD + TWO_VIEWS, rename=rename)
