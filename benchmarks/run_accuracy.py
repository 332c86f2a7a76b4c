"""Measure the tables of docs/accuracy.md again. Prints Markdown.

Exits 1 if something that was asked for could not be measured, and names it.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from accuracy import page, suite
from accuracy.clones import Clones
from accuracy.corpora import Corpus, NotMeasuredError, listed_in
from accuracy.measures import Loaded, Row, load
from commands import empty_store
from tables import Table

from dwlineage.store import server
from dwlineage.store.connection import connect

_ROOT = Path(__file__).resolve().parents[1]
_PAGE = _ROOT / "docs" / "accuracy.md"
_OWN_CLONES = _ROOT / ".corpora"


@dataclass(frozen=True)
class Setting:
    server_url: str
    clones: Clones


@dataclass(frozen=True)
class Item:
    """One row of a table. Measuring it gives its cells, and a line for each thing missed."""

    name: str
    label: str
    measure: Callable[[Setting], tuple[Row, list[str]]]


@dataclass(frozen=True)
class Part:
    title: str
    items: list[Item]


def _corpora(listing: str, *figures: Callable[[Loaded], Row]) -> Part:
    def item(corpus: Corpus) -> Item:
        def measure(setting: Setting) -> tuple[Row, list[str]]:
            with (
                empty_store(setting.server_url, corpus.name) as store,
                tempfile.TemporaryDirectory() as folder,
            ):
                loaded = load(corpus, setting.clones, store, Path(folder))
                row = {column: cell for each in figures for column, cell in each(loaded).items()}
            return row, loaded.misses

        return Item(corpus.name, corpus.label, measure)

    return Part("Code base", [item(corpus) for corpus in listed_in(listing)])


PARTS = {
    "execution": Part(
        "Server",
        [
            Item("postgres", "PostgreSQL", lambda _: suite.on_postgres()),
            Item("mariadb", "MariaDB", lambda _: suite.on_mariadb()),
        ],
    ),
    "cases": Part("Folder", [Item("cases", "`tests/cases`", lambda _: suite.cases())]),
    "answers": _corpora("answers", Loaded.known_answers),
    "newest": _corpora("newest", Loaded.files, Loaded.statements, Loaded.drawn),
    "procedures": _corpora("procedures", Loaded.statements),
    "packages": _corpora("packages", Loaded.statements),
    "repositories": _corpora("repositories", Loaded.files, Loaded.statements),
}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--repos",
        type=lambda text: Path(text).expanduser(),
        metavar="FOLDER",
        help="a folder with a git clone of each repository, named owner+name"
        f" (default: fetch the pinned commits from GitHub into {_OWN_CLONES.name}/)",
    )
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="NAME",
        choices=[*PARTS, *(item.name for part in PARTS.values() for item in part.items)],
        help=f"parts to run ({', '.join(PARTS)}), or corpora of benchmarks/accuracy/data",
    )
    parser.add_argument(
        "--misses", action="store_true", help="list each file, statement and edge that was missed"
    )
    parser.add_argument(
        "--update", action="store_true", help=f"replace the rows measured in docs/{_PAGE.name}"
    )
    parser.add_argument(
        "--jobs", type=int, default=2, help="how many rows are measured at once (default: 2)"
    )
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if options.repos and not options.repos.is_dir():
        parser.error(f"--repos needs a folder, and {options.repos} is none")
    return options


@contextmanager
def _scratch_server() -> Iterator[str]:
    """Its new databases are copies of an empty store, which is quicker than setting each up."""
    with tempfile.TemporaryDirectory(prefix="dwlineage") as folder:
        os.environ["DWLINEAGE_HOME"] = f"{folder}/home"
        url = server.start()
        try:
            with connect(psycopg.conninfo.make_conninfo(url, dbname="template1")) as template:
                template.execute("ALTER SYSTEM SET fsync = off")
                template.execute("SELECT pg_reload_conf()")
            yield url
        finally:
            server.stop()


@contextmanager
def _threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """After an interruption, they start nothing more."""
    threads = ThreadPoolExecutor(count)
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


def _measure(item: Item, setting: Setting, show_misses: bool) -> Row:
    began = time.monotonic()
    try:
        row, misses = item.measure(setting)
    except NotMeasuredError as error:
        print(f"{item.name} was not measured: {error}", file=sys.stderr)
        return page.NOT_MEASURED
    cells = "; ".join(f"{column} {cell}" for column, cell in row.items())
    heading = f"{item.name} ({time.monotonic() - began:.0f} s): {cells}"
    print("\n  ".join([heading, *misses] if show_misses else [heading]), file=sys.stderr)
    return row


def _publish(name: str, table: Table, update: bool) -> None:
    part = PARTS[name]
    print(f"## {name}\n\n{page.shown(part.title, table)}\n", flush=True)
    if update:
        labels = [item.label for item in part.items]
        text = page.rewritten(_PAGE.read_text("utf-8"), name, part.title, labels, table)
        _PAGE.write_text(text, "utf-8")


def main() -> None:
    options = _options()
    chosen = set(options.only or PARTS)
    clones = Clones(options.repos) if options.repos else Clones(_OWN_CLONES, "https://github.com")
    with _scratch_server() as url, _threads(options.jobs) as threads:
        rows = {
            item: threads.submit(_measure, item, Setting(url, clones), options.misses)
            for name, part in PARTS.items()
            for item in part.items
            if chosen & {name, item.name}
        }
        for name, part in PARTS.items():
            if table := {item.label: rows[item].result() for item in part.items if item in rows}:
                _publish(name, table, options.update)
    if unmeasured := [item.name for item, row in rows.items() if row.result() == page.NOT_MEASURED]:
        sys.exit(f"Not measured, for the reasons above: {', '.join(unmeasured)}")


if __name__ == "__main__":
    main()
