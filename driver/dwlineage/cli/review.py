"""What a check has found, in words: for a terminal, and as a review comment in Markdown."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from dwlineage.cli.differences import diff_lines
from dwlineage.cli.output import one_line
from dwlineage.export.markdown import code_block, code_span
from dwlineage.wording import abridged, counted

if TYPE_CHECKING:
    from dwlineage.load.trial import Finding, Trial

TITLES = {
    "gone": "Gone, but still used",
    "breaks": "Newly broken",
    "problem": "Newly not understood",
    "logic": "Logic changed",
    "type": "Types changed",
    "tag": "Newly tagged",
    "dropped": "Routines dropped",
}
_COUNTED = {
    "breaks": ("statement broken", "statements broken"),
    "problem": ("statement not understood", "statements not understood"),
    "logic": ("change of logic", "changes of logic"),
    "type": ("type changed", "types changed"),
    "tag": ("column newly tagged", "columns newly tagged"),
    "dropped": ("routine dropped", "routines dropped"),
}
_DOWNSTREAM_NAMED = 5
_LONGEST_LIST = 100
_LONGEST_COMMENT = 60_000  # characters; GitHub takes 65,536
_LONGEST_CODE = 400


def headline(trial: "Trial") -> str:
    edges = Counter(each.change for each in trial.edges)
    gone = len({(each.name, each.kind) for each in trial.of("gone")})
    others = (
        f"; {counted(len(found), *nouns)}"
        for change, nouns in _COUNTED.items()
        if (found := trial.of(change))
    )
    return (
        f"{counted(edges['added'], 'edge')} added, {edges['removed']:,} removed,"
        f" {edges['reweighted']:,} reweighted; {counted(gone, 'object')} gone but still used"
    ) + "".join(others)


def sentence(found: "Finding", quoted: Callable[[str], str] = one_line) -> str:
    """All of the user's text in it goes through `quoted`."""
    name, place, after = quoted(found.name), quoted(found.place), quoted(found.after or "")
    return {
        "gone": f"{name} is gone, but {place} still uses it",
        "breaks": f"{place}: {after}",
        "problem": f"{place}: {after}",
        "logic": f"{name}: {_what_happened(found)} at {place}",
        "type": f"{name} was {quoted(found.before or '')} and is now {after}, at {place}",
        "tag": f"{name} now carries {after}",
        "dropped": f"{name}, which was at {place}",
    }[found.change]


def _what_happened(found: "Finding") -> str:
    verb = "added" if found.before is None else "removed" if found.after is None else "changed"
    return f"{found.kind} {verb}"


def _downstream(found: "Finding", quoted: Callable[[str], str]) -> Iterator[str]:
    if found.downstream:
        yield f"Downstream: {abridged(list(map(quoted, found.downstream)), _DOWNSTREAM_NAMED)}."
    elif found.change in ("logic", "type"):
        yield "Nothing that is loaded lies downstream."


def plain_text(trial: "Trial") -> Iterator[str]:
    for change, title in TITLES.items():
        yield from [f"{title}:"] if trial.of(change) else []
        for found in trial.of(change):
            yield f"  {sentence(found)}"
            code = diff_lines(found.before, found.after) if change == "logic" else ()
            yield from (f"    {line}" for line in (*code, *_downstream(found, one_line)))


def _code(text: str) -> str:
    return code_span(one_line(text, _LONGEST_CODE))


def _entry(found: "Finding") -> str:
    lines = [sentence(found, _code)]
    if found.change == "logic":
        lines += code_block("\n".join(diff_lines(found.before, found.after)), "diff").split("\n")
    return "\n  ".join([*lines, *_downstream(found, _code)])


def markdown(trial: "Trial", failing: Collection[str]) -> Iterator[str]:
    """What fails the check comes first, so that it is the last to be cut."""
    yield f"**Lineage check {'failed' if failing else 'passed'}:** {headline(trial)}."
    sections = {
        TITLES[change] + (" (fails the check)" if change in failing else ""): [
            _entry(each) for each in trial.of(change)
        ]
        for change in sorted(TITLES, key=lambda change: change not in failing)
    }
    for change, source, target in trial.edges:
        sections.setdefault(f"Edges {change}", []).append(f"{_code(source)} → {_code(target)}")
    room = _LONGEST_COMMENT
    for title, entries in sections.items():
        yield from ("", f"### {title}", "") if entries else ()
        for shown, entry in enumerate(entries):
            if shown == _LONGEST_LIST or len(entry) > room:
                yield f"- and {len(entries) - shown:,} more, which `--format table` lists"
                break
            room -= len(entry) + len("- \n")
            yield f"- {entry}"
