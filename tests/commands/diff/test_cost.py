"""The work of a comparison, counted in calls, grows no faster than the contracts."""

import sys
from itertools import count

import pytest

import contractc
from contractc.commands.diff import compare


def enum(size, name, edit):
    return "type Root { x: " + " | ".join(f'"{name}{index}"' for index in range(size)) + " }"


def unchanged_enum(size, name, edit):
    return enum(size, "v", edit)


def renamed_enum_in_many_fields(size, name, edit):
    values = " | ".join(f'"v{index}"' for index in range(size + edit))
    return f"type {name} = {values}\ntype Root {{ {', '.join(f'f{i}: {name} | null' for i in range(size))} }}"


def renamed_cycles(size, name, edit):
    def fields(index):
        links = ", ".join(f"f{step}?: {name}{(index + step) % size} | null" for step in range(10))
        return links + (", more: int" if edit and index == size - 1 else "")

    return "\n".join(f"type {name}{i} {{ {fields(i)} }}" for i in range(size)) + f"\ntype Root {{ x: {name}0 }}"


def renamed_chain_under_a_hub(size, name, edit):
    chain = [f"type {name}{i} {{ next?: {name}{i + 1} }}" for i in range(size)]
    hub = ", ".join(f"f{i}: {name}{i}" for i in range(size))
    end = f"type {name}{size} {{ x: {'string' if edit else 'int'} }}"
    return "\n".join([*chain, end, f"type {name} {{ {hub} }}", f"type Root {{ x: {name} }}"])


def renamed_and_thinned_union(size, name, edit):
    kept = range(0, size, 1 + edit)
    members = [f'type {name}{i} {{ kind: "k{i}", x: int }}' for i in kept]
    return "\n".join([*members, "type Root { x: " + " | ".join(f"{name}{i}" for i in kept) + " }"])


def replaced_fields(size, name, edit):
    return f"type Root {{ {', '.join(f'{name}{i}?: int' for i in range(size))} }}"


def compared(project, shape, size):
    old, new = (
        contractc.compile(project.write("a.contract", shape(size, *side))).contract
        for side in (("Old", False), ("New", True))
    )
    calls = count()
    sys.setprofile(lambda *event: next(calls))
    try:
        changes = compare(old, new)
    finally:
        sys.setprofile(None)
    return next(calls), [change for change in changes if change.subject.startswith("Root")]


@pytest.mark.parametrize(
    "shape",
    [
        enum,
        unchanged_enum,
        renamed_enum_in_many_fields,
        renamed_cycles,
        renamed_chain_under_a_hub,
        renamed_and_thinned_union,
        replaced_fields,
    ],
)
def test_four_times_the_contract_takes_about_four_times_the_work(project, shape):
    (small, _), (large, changes) = (compared(project, shape, size) for size in (30, 120))
    assert large < 5 * small
    assert any(change.breaks for change in changes) == (shape is not unchanged_enum)


def test_a_change_among_renamed_types_is_listed_once_by_its_shortest_way(project):
    _, changes = compared(project, renamed_cycles, 10)
    assert [(change.rule, change.subject) for change in changes] == [("field/added", "Root.x.f9.more")]


@pytest.mark.slow
def test_a_long_chain_of_renamed_types_is_followed_to_its_end(project):
    def chain(size, name, edit):
        return renamed_chain_under_a_hub(size, name, edit).replace(f"x: {name} }}", f"x: {name}0 }}")

    _, (change,) = compared(project, chain, 1200)
    assert (change.message, change.decided) == ("changed from integer to string", True)
