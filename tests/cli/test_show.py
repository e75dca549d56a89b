import json

import pytest

MODELS = '''
    from pydantic import BaseModel, Field, computed_field
    print("loading")

    class LineItem(BaseModel):
        """Café lines."""
        count: int = Field(ge=3)

        @computed_field
        def double(self) -> int:
            return 2 * self.count
'''
LISTING = "LineItem  type  Café lines.\n"


@pytest.fixture
def shop(project):
    project.write("shop.py", MODELS)
    return project


def test_schema_view_and_example(shop):
    assert list(json.loads(shop.run("show", "line-items", "shop").stdout)["properties"]) == ["count"]
    assert "double" in json.loads(shop.run("show", "LineItem", "shop.py", "--view", "output").stdout)["properties"]
    assert json.loads(shop.run("show", "LineItem", "shop", "--example").stdout)["count"] >= 3


@pytest.mark.parametrize("arguments", [["shop"], ["shop.py"], ["shop:LineItem", "shop"], ["--list", "shop", "shop"]])
def test_listing_sources(shop, arguments):
    assert shop.run("show", *arguments).stdout == LISTING


def test_with_a_config_a_bare_word_is_a_name(shop):
    shop.write("contractc.toml", 'sources = ["shop.py"]\nview = "output"')
    assert shop.run("show").stdout == shop.run("show", "shop.py").stdout == LISTING
    assert list(json.loads(shop.run("show", "LineItem").stdout)["properties"]) == ["count"]
    assert "add `--list`" in shop.run("show", "shop").stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["LineItme", "shop"], "Did you mean `LineItem`?"),
        (["shop", "--example"], "needs a name"),
        ([], "Name a source"),
    ],
)
def test_bad_usage(shop, arguments, said):
    run = shop.run("show", *arguments)
    assert (run.status, run.stdout) == (2, "") and said in run.stderr
