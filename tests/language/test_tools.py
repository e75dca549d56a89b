import sys

import contractc
from contractc import ir, reference
from tests.support.runtimes import run


def violated(clauses, predicates=None, **variables):
    return [rule.code for rule in clauses if not reference.passes(rule, variables, predicates or {})]


def test_clauses_read_arguments_context_and_result(contract):
    result = contract("""
        predicate owns(user: string, ids: list<float>)
        @resume(bool) @metadata(team: "a", sizes: [1]) @deprecated
        tool "docs.v2.read-all"(ids: list<int>, result: int = 2) -> list<string> {
          /// Who asks.
          context user: string
          requires owns(context.user, ids) else FOREIGN
          requires result > 0
          ensures len(result) <= args.result else LONG
          capabilities "docs:read", docs.list
          limits result_size: 1.5kB
        }
    """)
    (tool,) = result.contract.tools
    assert (tool.cluster, tool.name, tool.is_interrupt, tool.resume) == ("docs.v2", "read-all", True, ir.Boolean())
    assert (tool.metadata.value, tool.notes.deprecated) == ({"team": "a", "sizes": [1]}, "")
    assert (tool.capabilities, tool.limits) == (("docs:read", "docs.list"), ir.Limits(result_bytes=1500))
    assert result.contract.resolve(tool.context).fields[0].notes.description == "Who asks."
    owns = {"owns": lambda user, ids: (user, ids) == ("me", [1])}
    assert violated(tool.requires, owns, args={"ids": [1]}, context={"user": "me"}) == []
    assert violated(tool.requires, owns, args={"ids": [2], "result": 0}, context={"user": "me"}) == [
        "FOREIGN",
        "PRECONDITION_FAILED",
    ]
    assert violated(tool.ensures, args={"ids": []}, result=["a", "b", "c"]) == ["LONG"]


TOOLS = """
import contractc
from pydantic import BaseModel, Field

class User(BaseModel):
    is_admin: bool = Field(alias="isAdmin")

@contractc.tool(requires="limit > 0 else DECORATOR", context="user: User", limits="timeout: 9s, memory: 1MB")
def search(limit: int = 5, db: object = None) -> list[User]:
    "Find users."

class Store:
    def count(self) -> int: ...
"""


def test_the_decorator_the_config_and_a_contract_file_add_up(project, contract):
    project.write("tools.py", TOOLS)
    result = contract(
        """
        from python tools import search, Store
        @hidden(db)
        tool kg.find = search {
          context root: LtreePath
          requires context.user.is_admin else FILE
          ensures all(user.is_admin for user in result) else ADMINS
          limits timeout: 5s
        }
        tool count = Store.count { ensures result >= 0 }
        """,
        "tools.py",
        tools={"kg.find": {"requires": ["limit > 1 else CONFIG"], "depends": "count", "limits": "timeout: 7s"}},
    )
    count, find = result.contract.tools
    assert (count.full_name, find.full_name, find.notes.description) == ("count", "kg.find", "Find users.")
    assert [field.name for field in result.contract.resolve(find.args).fields] == ["limit"]
    assert [field.name for field in result.contract.resolve(find.context).fields] == ["user", "root"]
    context = {"user": {"isAdmin": False}, "root": "a"}
    assert violated(find.requires, args={"limit": 0}, context=context) == ["DECORATOR", "CONFIG", "FILE"]
    assert violated(find.ensures, args={}, result=[{"isAdmin": True}]) == []
    assert (find.depends, find.limits) == (("count",), ir.Limits(5000, 10**6))
    assert result.diagnostics == ()


def test_text_and_a_contract_file_give_the_same_clauses(project, contract):
    clause = 'owns(path) implies starts_with(path, "a.") else NO(f"not {path}")'
    project.write(
        "tools.py",
        f"""
        import contractc
        @contractc.tool(predicates="owns(path: LtreePath)", requires={clause!r})
        def read(path: str) -> int: ...
        """,
    )
    written = contract(f"predicate owns(path: LtreePath)\ntool read(path: string) -> int {{ requires {clause} }}")
    decorated = contractc.compile("tools.py", root=project.root)
    assert decorated.contract.tools[0].requires == written.contract.tools[0].requires != ()


def test_lark_is_loaded_only_for_something_to_parse(project):
    project.write("plain.py", "import contractc\n@contractc.tool\ndef ping() -> int: ...")
    project.write("tools.py", TOOLS)
    script = """
import sys, contractc, contractc.semantic
from contractc.cli import main
main(["graph", "--help"], standalone_mode=False)
assert not {"lark", "pydantic"} & sys.modules.keys()
contractc.compile("plain.py")
assert "lark" not in sys.modules
contractc.compile("tools.py")
assert "lark" in sys.modules
"""
    assert "Example:" in run(sys.executable, "-c", script)
