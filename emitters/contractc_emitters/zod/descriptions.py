"""What a language model reads of a schema: its author's words, and then what Zod cannot turn into JSON Schema."""

from dataclasses import replace
from functools import reduce

from contractc.api import ir, patterns
from contractc_emitters.jsonschema.context import Context, in_words
from contractc_emitters.jsonschema.strings import count_in_words
from contractc_emitters.jsonschema.types import annotations, rule_in_words, translate
from contractc_emitters.jsonschema.words import described, phrase
from contractc_emitters.zod import unions
from contractc_emitters.zod.constructors import ignores_case
from contractc_emitters.zod.plan import Plan, has_own_key

_CONTAINERS = (ir.Ref, ir.Union, ir.Tuple, ir.Array, ir.Map, ir.Object)


def of_definition(plan: Plan, definition: ir.Definition) -> str:
    """Arguments do not repeat what their tool says."""
    is_repeat = definition.tool is not None and definition.notes.description in plan.tool_descriptions
    return of_part(plan, definition.type, ir.NO_NOTES if is_repeat else definition.notes)


def of_part(plan: Plan, type_: ir.Type, notes: ir.Notes = ir.NO_NOTES) -> str:
    """For a field, an item or a member. It has nothing of the parts further in, which have their own."""
    text = _own(plan, type_, notes)
    inner = type_.inner if isinstance(type_, ir.Checked) else type_
    # This description takes the place of a named type's, so it has to include that.
    hidden = of_definition(plan, plan.contract.by_id[inner.id]) if text and isinstance(inner, ir.Ref) else ""
    return text if hidden in text else _joined(text, hidden)


def _own(plan: Plan, type_: ir.Type, notes: ir.Notes) -> str:
    given = annotations(notes)
    lines = [given.get("description") or notes.title]
    lines += [line for text in _unsaid(plan, type_) for line in text.split("\n")]
    if "examples" in given:
        lines.append(_sentences(phrase("examples", given["examples"])))
    return reduce(_joined, dict.fromkeys(filter(None, lines)), "")


def _joined(text: str, more: str) -> str:
    """Sentences run on, which keeps most descriptions to one line of code."""
    return text + (" " if text.endswith(".") else "\n") + more if text else more


def _unsaid(plan: Plan, node: ir.Type) -> list[str]:
    match node:
        case ir.Checked():
            rules = described({"x-rules": list(map(rule_in_words, node.rules))})
            return [*_unsaid(plan, node.inner), rules.get("description", "")]
        case ir.Union() if rest := ir.without_null(node):
            return _unsaid(plan, rest)
        case ir.Union(tag=ir.Tag(keys=(key, *_))) if plan.dialect.is_v3:
            found = unions.discriminator(plan.contract, node)
            return [] if found and not found[1] else [_sentences(f"the key `{key}` is required")]
        case ir.Map() if plan.dialect.is_v3 and (node.min_length or node.max_length is not None):
            return [_sentences(f"{count_in_words(node.min_length, node.max_length)} keys")]
        case ir.Array(is_set=True):
            return [_compact(plan, replace(node, item=ir.Unknown()))]
        case ir.Object():
            return [_nested(plan, field) for field in node.fields if not has_own_key(field)]
        case ir.Temporal(unit="date", min=None, max=None, when=None) if not plan.dialect.is_v3:
            return []
        case ir.String():
            unshown = (one for one in node.patterns if node.trimmed or not _is_shown(one))
            sized = replace(node, patterns=()) if node.trimmed else ir.String(format=node.format)
            return [_compact(plan, sized), *(_sentences(phrase("pattern", one.source)) for one in unshown)]
    return [] if isinstance(node, _CONTAINERS) else [_compact(plan, node)]


def _is_shown(pattern: ir.Pattern) -> bool:
    try:
        return not ignores_case(pattern)
    except patterns.Untranslatable:
        return False


def _compact(plan: Plan, node: ir.Type) -> str:
    """The words that the `tools` target has for a type."""
    text: str = described(translate(node, Context(plan.contract, None, "compact"))).get("description", "")
    return text


def _nested(plan: Plan, field: ir.Field) -> str:
    """A field that stands inside another value, which Zod knows only as `unknown`."""
    first, *steps = field.places[0]
    place = str(first) + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    kind = plan.contract.resolve(ir.without_null(field.type) or field.type).kind
    need = "required" if field.required else "optional"
    return f"`{place}` ({kind}, {need}): {_own(plan, field.type, field.notes)}".removesuffix(": ")


def _sentences(*phrases: str) -> str:
    text: str = described(in_words(*phrases))["description"]
    return text
