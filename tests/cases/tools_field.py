"""Tools for a small shop's assistant."""

from __future__ import annotations

import contextlib
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, Field

if TYPE_CHECKING:
    from sqlite3 import Connection, Cursor


class _Audited(contextlib.ContextDecorator):
    def __enter__(self):
        return self

    def __exit__(self, *exc):
        return False


class ShippingSpeed(str, Enum):
    ECONOMY = "economy"
    OVERNIGHT = "overnight"


class DropPoint(BaseModel):
    street: str
    floor: int = Field(default=0, ge=0)


def search_stock(phrase: str, order: Literal["price", "newest"] = "price", limit: int = 20) -> list[str]:
    """Search the stock list.

    Discontinued lines are left out.

    Args:
        phrase (str): Words to look for in product names.
            Tip: put quotes around an exact match.
        order: How to sort the hits. Choose from:
            price: cheapest comes first
            newest: latest arrival comes first
        limit (int, optional): Most rows to give back.

    Returns:
        Product codes.

    Raises:
        ValueError: If the phrase is blank.
    """
    return []


def forecast_sales(weekly: list[float], horizon: int, *, smoothing: float | None = None) -> list[float]:
    """Project sales forward.

    Parameters
    ----------
    weekly : list of float
        Past totals, oldest first.
        Gaps: write zero for a closed week.
    horizon : int
        Number of weeks to project.

    Other Parameters
    ----------------
    smoothing : float, optional
        Weight given to recent weeks.

    Returns
    -------
    list of float
        One total per week.
    """
    return []


def book_pickup(slot: str, parcels: int = 1) -> str:
    """Book a courier.

    :param slot: Start of the window on a 24 hour clock,
        for instance: 14:30 for half past two.
    :type slot: str
    :param int parcels: How many boxes are waiting.
    :returns: A booking code.
    :raises KeyError: If the window is full.
    """
    return ""


def tag_order(order_number: int, *labels: str, notify: bool = False, **extra: str) -> None:
    """Put labels on an order.
    Args:
        order_number: The number on the receipt.
        *labels: Any labels.
        notify: Whether to tell the packer.
        **extra: Free-form notes.
    """


def clone_table(schema: str, copy: bool, model_config: dict[str, int], json: bool = False) -> str:
    """Clone a reporting table.

    Args:
        schema: Namespace that holds the table.
        copy: Take the rows as well as the columns.
        model_config: Limits for the forecasting model.
        json: Answer in machine-readable form.
    """
    return ""


def fetch_receipt(_id: str, _revision: int = 1) -> dict:
    """Fetch a stored receipt.

    Args:
        _id: Key of the stored document.
        _revision: Which saved version to read.
    """
    return {}


def count_returns(days: int, reason: str | None = None, db: Connection | None = None) -> Cursor:
    """Count returned goods.

    Args:
        days: How far back to look.
        reason: Only count this complaint.
        db: An open database handle.
    """


@_Audited()
def issue_refund(pence: Annotated[int, Field(gt=0)], method: Literal["card", "voucher"] = "card") -> str:
    """Pay a customer back.

    Args:
        pence: Sum to give back.
        method: Where the money goes.
    """
    return ""


def plan_delivery(
    to: DropPoint, speed: ShippingSpeed = ShippingSpeed.ECONOMY, via: list[DropPoint] | None = None
) -> str:
    """Plan a delivery.

    Args:
        to: Where the parcel ends up.
        speed: How soon it should arrive.
        via: Stops to make on the way.
    """
    return ""


def set_discount(
    percent: int = Field(ge=1, le=90, description="Share taken off the price."),
    code: str = Field(default="SALE", max_length=8, description="Word typed at the till."),
) -> None:
    """Start a discount."""


_HOME = {"street": "Mill Lane"}

EXPECT: dict[str, dict] = {
    "search_stock": {
        "params": ["phrase", "order", "limit"],
        "required": ["phrase"],
        "descriptions": {
            "phrase": "Tip: put quotes around an exact match",
            "order": "latest arrival comes first",
            "limit": "Most rows to give back",
        },
        "valid": [{"phrase": "teapot"}, {"phrase": "mug", "order": "newest", "limit": 5}],
        "invalid": [{}, {"phrase": "mug", "order": "colour"}, {"phrase": "mug", "limit": "lots"}],
    },
    "forecast_sales": {
        "params": ["weekly", "horizon", "smoothing"],
        "required": ["weekly", "horizon"],
        "descriptions": {
            "weekly": "Gaps: write zero for a closed week",
            "horizon": "Number of weeks to project",
            "smoothing": "Weight given to recent weeks",
        },
        "valid": [{"weekly": [10.5, 0], "horizon": 4}, {"weekly": [], "horizon": 1, "smoothing": None}],
        "invalid": [{"weekly": [1.5]}, {"weekly": ["closed"], "horizon": 4}, {"weekly": [], "horizon": 1.5}],
    },
    "book_pickup": {
        "params": ["slot", "parcels"],
        "required": ["slot"],
        "descriptions": {"slot": "for instance: 14:30 for half past two", "parcels": "How many boxes are waiting"},
        "valid": [{"slot": "09:00"}, {"slot": "14:30", "parcels": 3}],
        "invalid": [{"parcels": 3}, {"slot": 900}, {"slot": "09:00", "parcels": None}],
    },
    "tag_order": {
        "params": ["order_number", "notify"],
        "required": ["order_number"],
        "descriptions": {"order_number": "The number on the receipt", "notify": "Whether to tell the packer"},
        "valid": [{"order_number": 18}, {"order_number": 18, "notify": True}],
        "invalid": [{"notify": True}, {"order_number": "latest"}],
    },
    "clone_table": {
        "params": ["schema", "copy", "model_config", "json"],
        "required": ["schema", "copy", "model_config"],
        "descriptions": {
            "schema": "Namespace that holds the table",
            "copy": "Take the rows as well",
            "model_config": "Limits for the forecasting model",
            "json": "machine-readable form",
        },
        "valid": [
            {"schema": "sales", "copy": False, "model_config": {}},
            {"schema": "sales", "copy": True, "model_config": {"depth": 3}, "json": True},
        ],
        "invalid": [
            {"copy": True, "model_config": {}},
            {"schema": "sales", "model_config": {}},
            {"schema": "sales", "copy": True},
            {"schema": "sales", "copy": True, "model_config": {"depth": "deep"}},
        ],
    },
    "fetch_receipt": {
        "params": ["_id", "_revision"],
        "required": ["_id"],
        "descriptions": {"_id": "Key of the stored document", "_revision": "Which saved version"},
        "valid": [{"_id": "r-77"}, {"_id": "r-77", "_revision": 2}],
        "invalid": [{}, {"_id": 77}, {"_id": "r-77", "_revision": "last"}],
    },
    "count_returns": {
        "params": ["days", "reason", "db"],
        "required": ["days"],
        "descriptions": {"days": "How far back to look", "reason": "Only count this complaint"},
        "valid": [{"days": 30}, {"days": 7, "reason": None, "db": "main"}, {"days": 7, "db": {"pool": 2}}],
        "invalid": [{}, {"days": "a month"}, {"days": 7, "reason": ["chipped"]}],
    },
    "issue_refund": {
        "params": ["pence", "method"],
        "required": ["pence"],
        "descriptions": {"pence": "Sum to give back", "method": "Where the money goes"},
        "valid": [{"pence": 1}, {"pence": 499, "method": "voucher"}],
        "invalid": [{}, {"pence": 0}, {"pence": 499, "method": "cash"}],
    },
    "plan_delivery": {
        "params": ["to", "speed", "via"],
        "required": ["to"],
        "descriptions": {
            "to": "Where the parcel ends up",
            "speed": "How soon it should arrive",
            "via": "Stops to make",
        },
        "valid": [{"to": _HOME}, {"to": _HOME, "speed": "overnight", "via": [{"street": "High Row", "floor": 2}]}],
        "invalid": [
            {"to": "Mill Lane"},
            {"to": _HOME, "speed": "drone"},
            {"to": _HOME, "via": [{"street": "High Row", "floor": -1}]},
        ],
    },
    "set_discount": {
        "params": ["percent", "code"],
        "required": ["percent"],
        "descriptions": {"percent": "Share taken off the price", "code": "Word typed at the till"},
        "valid": [{"percent": 90}, {"percent": 10, "code": "SPRING"}],
        "invalid": [{}, {"percent": 0}, {"percent": 10, "code": "MIDSUMMERSALE"}],
    },
}
