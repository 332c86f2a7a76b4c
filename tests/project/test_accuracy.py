"""`make accuracy` counts what is wrong, names what is missing, and reads the pinned commit."""

import subprocess
import sys

import pytest

from product import ROOT

sys.path.append(str(ROOT / "benchmarks"))

from accuracy import page
from accuracy.clones import Clones
from accuracy.corpora import NotMeasuredError, Pin
from accuracy.data_files import files_that_move_data
from accuracy.scores import Drawn, Score, score


def test_a_score_counts_missing_and_false_edges_into_known_tables(tmp_path):
    truth = tmp_path / "truth.tsv"
    truth.write_text(
        "must\ts.t.a\ts.v.a\nmust\ts.t.b\ts.v.b\nmay\ts.t.c\ts.v.a\nreads\ts.t.k\ts.v\n"
    )
    found = {(f"s.t.{column}", "s.v.a") for column in "acd"} | {("s.t.a", "s.unknown.a")}

    assert score(truth, "must", found) == Score(
        right={("s.t.a", "s.v.a")}, missing={("s.t.b", "s.v.b")}, extra={("s.t.d", "s.v.a")}
    )
    assert score(truth, "reads", set()).missing == {("s.t.k", "s.v")}


def test_a_drawn_column_gets_every_source_but_itself():
    edges = [("db.s.t.a", "s.v.x"), ("s.u.b", "s.v.x"), ("s.v.x", "s.v.x"), ("s.t.c", "s.vv.x")]
    assert Drawn("v.sql", "v.x", frozenset({"t.a"})).found_in(edges) == {"t.a", "u.b"}


def test_only_files_that_write_from_a_query_move_data(tmp_path):
    (tmp_path / "load.sql").write_text("INSERT INTO t SELECT a FROM u", "utf-16")
    (tmp_path / "ddl.sql").write_text("CREATE TABLE t (a int); -- INSERT INTO t SELECT a FROM u")
    assert files_that_move_data(tmp_path) == {"load.sql"}


def test_a_table_keeps_other_rows_and_shows_what_was_not_measured():
    text = (ROOT / "docs" / "accuracy.md").read_text("utf-8")
    rates = {"a": {"Rate": "10.0%"}, "b": {"Rate": "20.0%"}, "c": {"Rate": "90.0%"}}
    text = page.rewritten(text, "packages", "Name", "abc", rates)
    text = page.rewritten(text, "packages", "Name", "abc", {"a": page.NOT_MEASURED})

    assert "| a | Not measured |  |\n| b |  | 20.0% |\n| c |  | 90.0% |\n" in text
    assert "| **Median** |  | **55.0%** |\n" in text


@pytest.fixture
def pin(tmp_path):
    """The first of two commits of a repository in the folder `origin`."""
    repository = tmp_path / "origin" / "owner" / "name"
    (repository / "sql").mkdir(parents=True)

    def git(*arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", "-C", repository, *author, *arguments], text=True)

    git("init", "--quiet")
    for version in ("old", "new"):
        for name in ("sql/a b.sql", "sql/é.sql", "notes.txt"):
            (repository / name).write_text(f"{version}\n{name}", "utf-8")
        git("add", ".")
        git("commit", "--quiet", "--message", version)
    return Pin("owner/name", git("rev-parse", "HEAD~").strip(), ["sql"])


def test_the_pinned_commit_is_fetched_once(tmp_path, pin):
    clones = Clones(tmp_path / "clones", (tmp_path / "origin").as_uri())
    clones.export(pin, tmp_path / "first")
    (tmp_path / "origin").rename(tmp_path / "gone")
    clones.export(pin, tmp_path / "second")

    for out in ("first", "second"):
        texts = {file.read_text("utf-8") for file in (tmp_path / out).rglob("*.*")}
        assert texts == {"old\nsql/a b.sql", "old\nsql/é.sql"}


def test_a_missing_clone_path_or_commit_is_named(tmp_path, pin):
    clones = Clones(tmp_path)
    with pytest.raises(NotMeasuredError, match="no clone of owner/name"):
        clones.export(pin, tmp_path / "out")
    (tmp_path / "origin" / "owner" / "name").rename(tmp_path / "owner+name")
    with pytest.raises(NotMeasuredError, match="has no etl at"):
        clones.export(Pin(pin.repository, pin.commit, ["etl"]), tmp_path / "out")
    with pytest.raises(NotMeasuredError, match="git ls-tree failed"):
        clones.export(Pin(pin.repository, "1" * 40), tmp_path / "out")
