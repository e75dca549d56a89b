"""The same predicates in both languages. In a context that travels as JSON, `@name` stands for one of them."""

TYPESCRIPT = """
const PREDICATES = {
  "@yes": () => true,
  "@no": () => false,
  "@old": (path) => path.startsWith("old"),
  "@ann": (user, file) => user === "ann" && file.path === "old",
  "@three": (price) => price === "3.00",
  "@signed": (facts) => facts.user === "ann",
  "@throws": () => { throw new Error("down"); },
  "@one": () => 1,
  "@zero": () => 0,
  "@nothing": () => {},
  "@async": async () => false,
  "@rejects": async () => { throw new Error("down"); },
};
const hosted = (context) =>
  context?.constructor === Object
    ? Object.fromEntries(Object.entries(context).map(([key, value]) => [key, PREDICATES[value] ?? value]))
    : (context ?? undefined);
"""

PYTHON = """
async def later(*values):
    return False

async def rejects(*values):
    raise OSError("down")

PREDICATES = {
    "@yes": lambda *values: True,
    "@no": lambda *values: False,
    "@old": lambda path: path.startswith("old"),
    "@ann": lambda user, file: user == "ann" and file["path"] == "old",
    "@three": lambda price: price == "3.00",
    "@signed": lambda facts: facts["user"] == "ann",
    "@throws": lambda *values: 1 / 0,
    "@one": lambda *values: 1,
    "@zero": lambda *values: 0,
    "@nothing": lambda *values: None,
    "@async": later,
    "@rejects": rejects,
}

def hosted(context):
    if type(context) is not dict:
        return context
    return {key: PREDICATES.get(str(value), value) for key, value in context.items()}
"""

_python = {}
exec(PYTHON, _python)
hosted = _python["hosted"]
