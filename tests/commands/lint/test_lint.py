import json

import pytest

from contractc.commands.lint.wording import restates

SHOP = '''
    import sqlite3
    def good(sku: str) -> int:
        """Count what is on the shelf.

        Args:
            sku: The code on the label.
        """
    def get_user(
        user_id,
        db: sqlite3.Connection,
    ) -> dict:
        """Gets the user.

        Args:
            user_id: The user ID.
        """
'''


def test_findings_and_scores(project):
    project.write("shop.py", SHOP)
    report = json.loads(project.run("lint", "shop.py", "--functions", "--format", "json").stdout)
    poor, good = report.pop("tools")
    assert report == {"annotations": 80, "schemas": 40, "descriptions": 40, "score": 53}
    assert (good["score"], good["findings"], poor["score"]) == (100, [], 22)
    assert [(each["code"], each["subject"], each["file"], each["line"]) for each in poor["findings"]] == [
        ("lint/restated", "get_user", "shop.py", 8),
        ("lint/unannotated", "get_user.user_id", "shop.py", 9),
        ("lint/restated", "get_user.user_id", "shop.py", 9),
        ("lint/opaque", "get_user.db", "shop.py", 10),
        ("lint/undescribed", "get_user.db", "shop.py", 10),
        ("lint/any", "get_user.result", "shop.py", 11),
    ]


def test_the_gate_and_the_text_form(project):
    project.write("shop.py", SHOP)
    assert project.run("lint", "shop.py", "--functions", "--min-score", 53).status == 0
    run = project.run("lint", "shop.py", "--functions", "--min-score", 54)
    assert run.status == 1
    assert "The score is 53, below the minimum of 54." in run.stderr
    assert "shop.py:9:5: lint/unannotated get_user.user_id: It has no annotation. Annotate its type.\n" in run.stdout
    assert run.stdout.splitlines()[-1].split() == ["overall", "80", "40", "40", "53"]


def test_sources_without_tools_cannot_pass(project):
    project.write("shop.py", "import enum\nclass Size(enum.Enum):\n    S = 1\n")
    run = project.run("lint", "shop.py")
    assert run.status == 2
    assert "--functions" in run.stderr


@pytest.mark.parametrize(
    ("description", "name", "expected"),
    [
        ("Searches the stock.", "search_stock", True),
        ("The queries to use", "query", True),
        ("User id (str)", "userID", True),
        ("TODO", "limit", True),
        ("Most rows to give back.", "limit", False),
        ("Limit in seconds.", "limit", False),
        ("最大行数", "limit", False),
    ],
)
def test_restating(description, name, expected):
    assert restates(description, name) == expected


def test_a_listed_tool_is_told_to_have_a_description_rather_than_a_docstring(project):
    project.write("tools.json", '[{"name": "ping", "inputSchema": {"type": "object"}}]')
    assert "It has no description. Give it a `description`." in project.run("lint", "tools.json").stdout
