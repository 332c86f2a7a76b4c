"""What a load found, in words."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dwlineage.wording import abridged, counted

if TYPE_CHECKING:
    from dwlineage.load.summary import Advice, Summary

_MOST_NAMED = 8


def _with_files(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({counted(files, 'file')})" for name, files in counts.items())


def _headline(summary: "Summary") -> str:
    files = counted(summary.files, "file")
    if summary.files_read < summary.files:
        files += f", {summary.files_read:,} read again"
    return f"Loaded source {summary.source} in {summary.seconds:.1f} s: {files}."


def _connected(summary: "Summary") -> str:
    if not summary.files_with_lineage:
        return "nothing; no file of this source moves data between tables that could be named"
    return (
        f"{summary.tables_connected:,} of {summary.tables:,} tables and views;"
        f" lineage was found in {counted(summary.files_with_lineage, 'file')}"
    )


def _left_out(summary: "Summary") -> str:
    counts = {"with no code": summary.files_passed_over, "excluded": summary.files_excluded}
    return ", ".join(f"{counted(files, 'file')} {why}" for why, files in counts.items() if files)


def _statements(summary: "Summary") -> str:
    # Rounded down, so that a load with a problem never shows 100%.
    rate = int(summary.parse_rate * 1000 + 1e-9) / 10
    return (
        f"{summary.parsed:,} parsed, {summary.partial:,} partial, {summary.failed:,} failed,"
        f" {summary.skipped:,} skipped; parse rate {rate:.1f}%"
    )


def _advised(advice: "Advice") -> str:
    if advice.option == "var":
        files = counted(advice.count, "file")
        return f"--var {advice.value}=VALUE, which is missing in {files}, such as {advice.example}"
    pairs = counted(advice.count, "pair")
    option = f"--{advice.option} {shlex.quote(advice.value)}"
    return f"{option}, to join {pairs} of tables with one name, such as {advice.example}"


def _labelled(summary: "Summary") -> Iterator[tuple[str, str]]:
    yield "Connected", _connected(summary)
    if summary.unsupported:
        yield "Not read", f"{_with_files(summary.unsupported)}, which can carry data flow"
    if left_out := _left_out(summary):
        yield "Passed over", f"{left_out}; lineage.files lists them"
    if summary.dialects:
        yield "Dialect", f"{_with_files(summary.dialects)}; --dialect overrides this"
    if summary.encodings:
        yield "Encoding", f"{_with_files(summary.encodings)}; if wrong, give --encoding"
    if summary.tools:
        yield "Packages", _with_files(summary.tools)
    if unmapped := abridged(summary.unmapped_connections, _MOST_NAMED):
        yield "Unmapped", f"{unmapped}; say where each leads with --connection NAME=database.schema"
    yield "Statements", _statements(summary)
    columns, edges = (
        counted(summary.columns, "column"),
        counted(summary.column_edges, "column edge"),
    )
    yield "Store", f"{summary.tables:,} tables and views, {columns}, {edges}"
    added, removed = counted(summary.edges_added, "edge"), summary.edges_removed
    yield "Changes", f"{added} added, {removed:,} removed, {summary.edges_reweighted:,} reweighted"
    yield from (("Lost", loss) for loss in summary.losses)
    if summary.clashes:
        definitions = counted(summary.clashes, "definition")
        yield "Clashes", f"{definitions} replaced by a different one in another file"
    yield from (("Would help", _advised(advice)) for advice in summary.advice)


def described(summary: "Summary") -> Iterator[str]:
    yield _headline(summary)
    yield from (f"  {label + ':':13}{text}" for label, text in _labelled(summary))
    for graph in summary.without_closure:
        yield (
            f"  The closure of {graph} is over lineage.settings.closure_budget and is not"
            " built; queries walk the edges."
        )
    yield from summary.remarks
    if summary.partial or summary.failed or summary.clashes or summary.unsupported:
        yield "See what was not understood with: dwlineage problems"


def warnings(summary: "Summary") -> Iterator[str]:
    """What is said in every format, and also with --quiet."""
    for twin in summary.twins:
        own, other = shlex.quote(summary.source), shlex.quote(twin)
        yield (
            f"Warning: the sources {summary.source} and {twin} hold mostly the same files, which"
            f" now count twice. To keep one, run `dwlineage remove {other}`; or remove {own}, and"
            f" load again with --source {other}."
        )
