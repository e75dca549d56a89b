"""Stands in for the database. Every name and figure is made up."""

from datetime import date, timedelta
from typing import Any

CASES: list[dict[str, Any]] = [
    {
        "key": "CASE-1042",
        "title": "Round-trip invoices at Tulip Trading",
        "severity": "high",
        "opened_at": "2026-03-16T09:12:00+01:00",
        "exposure": "412800.00",
        "team": "Trade finance",
        "tags": ["invoices", "offshore"],
    },
    {
        "key": "CASE-1038",
        "title": "Cash deposits just under the threshold",
        "opened_at": "2026-03-09T14:40:00+01:00",
        "exposure": "148350.00",
        "team": "Retail",
        "tags": ["cash"],
    },
    {
        "key": "CASE-1031",
        "title": "A dormant account wakes up",
        "severity": "low",
        "opened_at": "2026-03-02T08:05:00+01:00",
        "exposure": "36420.50",
    },
    {
        "key": "CASE-1017",
        "title": "Duplicate refunds at Kestrel Freight",
        "status": "closed",
        "opened_at": "2026-02-11T11:30:00+01:00",
        "exposure": "92100.00",
        "team": "Cards",
    },
]

ENTITIES: list[dict[str, Any]] = [
    {"path": "eu.nl.tulip_trading", "name": "Tulip Trading BV", "kind": "company", "facts": {"Seat": "Rotterdam"}},
    {"path": "eu.nl.tulip_trading.main", "name": "Tulip operating account", "kind": "account", "facts": {"In": "EUR"}},
    {"path": "eu.lu.tulip_holdings", "name": "Tulip Holdings SA", "kind": "company", "facts": {"Seat": "Luxembourg"}},
    {"path": "eu.cy.meridian", "name": "Meridian Nominees Ltd", "kind": "company", "facts": {"Seat": "Limassol"}},
    {"path": "eu.de.kestrel", "name": "Kestrel Freight GmbH", "kind": "company", "facts": {"Seat": "Hamburg"}},
    {"path": "eu.nl.subject_a", "name": "Subject A", "kind": "person", "facts": {"Role": "Director"}},
    {"path": "eu.cy.subject_b", "name": "Subject B", "kind": "person", "facts": {"Role": "Trustee"}},
    {"path": "apac.sg.lantern", "name": "Lantern Capital Pte", "kind": "company", "facts": {"Seat": "Singapore"}},
]

# By a company's path, each owner's path and percentage.
OWNERS: dict[str, dict[str, float]] = {
    "eu.nl.tulip_trading": {"eu.lu.tulip_holdings": 75, "eu.nl.subject_a": 25},
    "eu.lu.tulip_holdings": {"eu.cy.meridian": 60, "eu.de.kestrel": 40},
    "eu.cy.meridian": {"eu.cy.subject_b": 100},
    "apac.sg.lantern": {"eu.cy.meridian": 100},
}


def _daily(first: date, *amounts: float) -> list[tuple[date, float]]:
    return [(first + timedelta(days=index), amount) for index, amount in enumerate(amounts)]


# By case, the euros paid on each day.
PAYMENTS = {
    "CASE-1042": _daily(
        date(2026, 3, 2), 8200, 9400, 7100, 12600, 11800, 9900, 24500, 41200, 68400, 86300, 57900, 36100, 22800, 16600
    ),
    "CASE-1038": _daily(date(2026, 3, 2), 29400, 29850, 29700, 29500, 29900),
    "CASE-1031": _daily(date(2026, 2, 25), 20.5, 14000, 22400),
    "CASE-1017": _daily(date(2026, 2, 6), 30700, 30700, 30700),
}
