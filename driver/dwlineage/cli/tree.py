"""Draw the rows of `lineage.trail` as a tree."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dwlineage.cli.logic import Logic
from dwlineage.cli.output import one_line
from dwlineage.export.literals import is_literal
from dwlineage.records import MANY_LITERALS

_DEEPEST_INDENT = 30
_EXPRESSION_WIDTH = 100
_CONSTANTS = 3  # that are shown for one column


class Step(NamedTuple):
    depth: int
    source: str | None
    target: str
    kind: str
    weight: float
    expression: str | None
    via: str | None
    conditions: str | None
    file: str | None
    line: int | None
    read_file: str | None
    read_line: int | None
    is_guessed: bool = False


Branch = tuple[str | None, str, list[str]]  # a node if it is one, its label, and lines below that


def _place(step: Step, logic: Logic) -> str:
    is_apart = step.read_file not in (None, step.file)
    read = f", read at {step.read_file}:{step.read_line}" if is_apart else ""
    routine = logic.routines.get((step.file, step.line))
    inside = f" in {routine}" if routine else ""
    return f"  ({step.file}:{step.line}{read}){inside}" if step.file else ""


def _explanation(step: Step, logic: Logic) -> str:
    is_told = not step.via or logic.has_step(step.target, step.via)
    via = "" if is_told else f"  after {one_line(step.via or '', _EXPRESSION_WIDTH)}"
    where = f"  where {one_line(step.conditions, _EXPRESSION_WIDTH)}" if step.conditions else ""
    return (
        f"= {one_line(step.expression or '', _EXPRESSION_WIDTH)}{via}{where}{_place(step, logic)}"
    )


def _branches(steps: list[Step], upstream: bool, logic: Logic) -> list[Branch]:
    """Each neighbour with its label, and the lines to show above it."""
    by_neighbour: defaultdict[str | None, list[Step]] = defaultdict(list)
    for step in steps:
        by_neighbour[step.source if upstream else step.target].append(step)
    branches: list[Branch] = []
    for name, ways in by_neighbour.items():
        mark = ", guessed" if ways[0].is_guessed else ""
        if ways[0].expression is None:
            kinds = ", ".join(sorted({f"{way.kind} {way.weight:.2f}" for way in ways}))
            branches.append((name, f"{name}  [{kinds}{mark}]{_place(ways[0], logic)}", []))
        elif name is None:
            branches += _without_source(ways, logic)
        else:
            best = max(ways, key=lambda way: way.weight)
            label = f"{name}  [{best.kind} {best.weight:.2f}{mark}]"
            notes = list(dict.fromkeys(_explanation(way, logic) for way in ways))
            branches.append((name, label, notes))
    return branches


def _without_source(ways: list[Step], logic: Logic) -> Iterator[Branch]:
    constants: dict[str, None] = {}
    is_fixed = True
    for way in ways:
        if rows := logic.counted(way.target, (way.file, way.line)):
            yield None, "a count of rows", [_explanation(way, logic), *rows]
        else:
            constants[_explanation(way, logic)] = None
            is_fixed &= way.expression == MANY_LITERALS or is_literal(way.expression or "")
    notes = list(constants)
    if notes[_CONSTANTS + 1 :]:
        notes[_CONSTANTS:] = [f"… and {len(notes) - _CONSTANTS:,} more"]
    if notes:
        yield (
            None,
            "a constant" if is_fixed else "no column: constants, parameters or functions",
            notes,
        )


def _with_logic(name: str, branches: list[Branch], below: list[Step], logic: Logic) -> list[Branch]:
    """A column's inner steps come before its sources, and its updates after them."""
    shown = {step.expression for step in below}
    shown.update(note for _, _, notes in branches for note in notes)
    first: Branch = (None, "steps on the way", logic.inner_steps(name, shown))
    last: Branch = (None, "updated in place", logic.updates(name))
    return [each for each in (first, *branches, last) if each[0] or each[2]]


def _root_order(name: str | None) -> tuple[int, str]:
    """A column comes before its table."""
    return -(name or "").count("."), name or ""


def tree_lines(steps: list[Step], upstream: bool, logic: Logic) -> Iterator[str]:
    """A node is expanded once, where it is nearest to the root. Elsewhere its branch is folded."""
    by_node: defaultdict[str | None, list[Step]] = defaultdict(list)
    for step in steps:
        if step.depth == 1 or step.expression != MANY_LITERALS:  # Rows of data explain nothing.
            by_node[step.target if upstream else step.source].append(step)
    # On the impact graph a column's table is a second root, upstream.
    roots = [name for name, below in by_node.items() if below[0].depth == 1] or logic.columns
    expanded: set[str | None] = set()
    pending: list[tuple[str | None, str, list[str], int, str, str]] = [
        (root, root or "", [], 1, "", "") for root in sorted(roots, key=_root_order)[::-1]
    ]
    while pending:
        name, label, notes, depth, joint, indent = pending.pop()
        below = by_node.get(name, []) if name else []
        is_folded = bool(below) and (name in expanded or below[0].depth != depth)
        where = "above" if name in expanded else "below"
        yield _shown(joint + label + (f"  … see {where}" if is_folded else ""))
        branches = [] if is_folded else _branches(below, upstream, logic)
        if name and not is_folded and name not in expanded:
            branches = _with_logic(name, branches, below, logic)
        for note in notes:
            yield _shown(indent + ("│ " if branches else "  ") + note)
        expanded.update([] if is_folded else [name])
        if depth > _DEEPEST_INDENT:
            indent = indent[: 4 * _DEEPEST_INDENT - 4]
        for position, branch in enumerate(reversed(branches)):
            joint, rail = ("└── ", "    ") if position == 0 else ("├── ", "│   ")
            pending.append((*branch, depth + 1, indent + joint, indent + rail))


def _shown(line: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in line)
