import pytest

import contractc

MODEL = "from pydantic import BaseModel\nclass {}(BaseModel):\n    x: int\n"


def names(*sources):
    return [definition.name for definition in contractc.compile(sources).contract.definitions]


@pytest.fixture
def shop(project):
    project.write("shop/__init__.py", "from shop.orders import Order\nfrom vendor import Foreign\n")
    project.write("shop/orders.py", MODEL.format("Order") + MODEL.format("_Private"))
    project.write("shop/stock.py", "from .orders import Order\n" + MODEL.format("Item"))
    project.write("shop/test_stock.py", "raise SystemExit")
    project.write("vendor.py", MODEL.format("Foreign"))
    project.write("listed.py", "from vendor import Foreign\n__all__ = ['Foreign']")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("shop", ["Order", "Item"]),
        ("shop/__init__.py", ["Order"]),
        ("shop.stock", ["Item"]),
        ("shop/stock.py", ["Item"]),
        ("shop.stock:Order", ["Order"]),
        ("shop:Order", ["Order"]),
        ("shop/orders.py:_Private", ["_Private"]),
        ("listed", ["Foreign"]),
    ],
)
def test_what_a_source_means(shop, source, expected):
    assert names(source) == expected


def test_files_whose_names_are_taken(project):
    project.write("a/models.py", MODEL.format("A"))
    project.write("b/models.py", MODEL.format("B"))
    project.write("c/types.py", MODEL.format("C"))
    assert sorted(names("a/models.py", "b/models.py", "c/types.py")) == ["A", "B", "C"]


def test_a_type_that_pydantic_cannot_read_is_skipped_unless_named(project):
    project.write("m.py", MODEL.format("A") + "import dataclasses\n@dataclasses.dataclass\nclass B:\n    x: 'Gone'\n")
    result = contractc.compile("m.py")
    assert [(found.code, found.subject) for found in result.diagnostics] == [("source/skipped", "B")]
    with pytest.raises(contractc.CompileError, match="refers to `Gone`"):
        contractc.compile("m.py:B")


def test_a_file_of_another_kind_is_not_taken_for_a_module(project):
    project.write("base.yaml", "{}")
    assert "not a .py, .contract or .json file" in project.run("ir", "base.yaml").stderr


def test_a_link_that_leads_nowhere_is_not_suggested(project):
    (project.root / "loop.py").symlink_to("loop.py")
    assert project.run("ir", "loop.py").stderr == "error[source/missing]: There is no file or folder `loop.py`.\n"
