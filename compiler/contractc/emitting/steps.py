"""Doing without the steps before a type, for a target that cannot run them."""

from collections.abc import Collection

from contractc import ir

__all__ = ["lost_steps", "rules_without_steps"]


def returns_input(step: ir.Step) -> bool:
    """Whether a step only checks, so that the type sees the value as it was sent."""
    return _is_among(step.result, {"value"})


def _is_among(expr: ir.Expr, names: Collection[str]) -> bool:
    """Whether an expression's value, if it has one, is that of one of some variables."""
    match expr:
        case ir.Var():
            return expr.name in names
        case ir.Call(op="cast", args=[operand]):
            return _is_among(operand, names)
        case ir.Call(op="if", args=[_, then, otherwise]):
            return _is_among(then, names) and _is_among(otherwise, names)
        case ir.Apply(function, args):
            body = list(ir.statements(function.body))
            assignments = [statement for statement in body if isinstance(statement, ir.Assign)]
            others = {var.name for var, arg in zip(function.parameters, args, strict=True) if not _is_among(arg, names)}
            same = {var.name for var in (*function.parameters, *(one.target for one in assignments))} - others
            while changed := same & {one.target.name for one in assignments if not _is_among(one.value, same)}:
                same -= changed
            return all(_is_among(statement.value, same) for statement in body if isinstance(statement, ir.Return))
    return False


def rules_without_steps(node: ir.Checked) -> tuple[ir.Rule, ...]:
    """The rules that still hold of the value as it was sent."""
    return node.rules if all(map(returns_input, node.steps)) else ()


def lost_steps(node: ir.Checked) -> str:
    """What it means that a node's steps do not run. It follows "cannot run" in a message."""
    names = ", ".join(f"`{step_name(step)}`" for step in node.steps)
    what = f"the validator{'s' * (len(node.steps) > 1)} {names} before the type"
    if all(map(returns_input, node.steps)):
        return f"{what}, so the model may refuse some values of the declared type"
    rules = ", and the rules on the prepared value are not checked" if node.rules else ""
    return f"{what}, so the model may take other spellings than the declared type, or refuse some{rules}"


def step_name(step: ir.Step) -> str:
    name = step.result.function.name if isinstance(step.result, ir.Apply) else step.code
    return "lambda" if name == "value_error" else name
