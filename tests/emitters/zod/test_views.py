"""A later view of a type takes from an earlier one what they share."""

import pytest

import contractc
from tests.support.runtimes import check_typescript, write_tree
from tests.support.zod import EMITTER, STRICTEST, ZODS, parse

SOURCE = '''
from decimal import Decimal
from pydantic import BaseModel, Field, computed_field

class Item(BaseModel):
    """Something for sale.

    It is listed until it is sold.
    """

    name: str = Field(min_length=1, description="As on the label.")
    price: Decimal = Field(description="Before tax.")
    tags: list[str] = Field(description="For searching.")
    count: int

    @computed_field
    def label(self) -> str:
        return self.name

class Small(BaseModel):
    name: str
    price: Decimal

class Login(BaseModel):
    user: str = Field(description="Who it is.")
    host: str = Field(description="Where it is.")
    password: str = Field(exclude=True)
'''

TYPED = """
import type { ItemInput } from "./index";
export const item: ItemInput = { name: "a", price: 1, tags: [], count: 1 };
// @ts-expect-error Only a response has it.
export const labelled: ItemInput = { ...item, label: "a" };
// @ts-expect-error It is shared, and still required.
export const nameless: ItemInput = { price: 1, tags: [], count: 1 };
"""


@pytest.fixture
def contract(project):
    project.write("shop.py", SOURCE)
    return contractc.compile("shop.py", root=project.root).contract


def test_what_is_shared_is_written_once(contract):
    text = EMITTER.emit(contract, EMITTER.options()).files["shop.ts"]
    assert "fieldsOf(ItemSchema, {\n    price: decimal(),\n    label: null,\n  })," in text
    once = ("As on the label.", "Before tax.", "tags:", "until it is sold")
    assert [text.count(words) for words in (*once, "Something for sale.")] == [1, 1, 1, 1, 2]
    assert text.count("fieldsOf(") == 1


@pytest.mark.parametrize("version", ["3.22", "4.0", "newest", "mini"])
def test_each_view_keeps_its_meaning(contract, version, tmp_path):
    zod, options = ZODS[version]
    folder = write_tree(tmp_path / "web", EMITTER.emit(contract, EMITTER.options(**options)).files)
    item = {"name": "a", "price": 1, "tags": [], "count": 1}
    samples = [("ItemInput", item | {"label": "a"}), ("ItemInput", item | {"name": ""}), ("Item", item)]
    sent, unnamed, received = parse(folder, samples, zod)
    assert list(sent["data"].items()) == list(item.items())
    assert [[issue[0] for issue in one["issues"]] for one in (unnamed, received)] == [
        [["name"]],
        [["price"], ["label"]],
    ]
    check_typescript(write_tree(folder, {"typed.ts": TYPED}), zod, **STRICTEST)
