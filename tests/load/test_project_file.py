"""`dwlineage.toml` says how a folder is read, and `init` proposes one."""

import re

import pytest

from dwlineage.cli.commands.init import init
from dwlineage.errors import LineageError
from dwlineage.load.loader import Loader
from dwlineage.load.project_file import read_project
from dwlineage.load.request import Request
from dwlineage.load.trial import try_load
from dwlineage.records import Flags

PROJECT = """
[sources.dw]
paths = ["db", "jobs"]
exclude = ["**/scratch/**"]
dialect = "tsql"

[[sources.dw.files]]
match = "jobs/**"
schema = "overridden"
vars = { source_table = "raw.clicks", db_password = "hunter2" }

[[sources.dw.files]]
match = "jobs/clicks/*.hql"
dialect = "hive"
schema = "ods"

[tags]
pii = ["*.email", "!dbo.masked.email"]

[rules]
layers = { ods = ["stg"] }
naming = [{ schema = "dbo", kind = "view", pattern = "^v" }]
"""
FILES = {
    "dwlineage.toml": PROJECT,
    "db/v.sql": "CREATE VIEW v AS SELECT [email] FROM t\nGO\n"
    "CREATE VIEW masked AS SELECT email FROM v",
    "db/scratch/try.sql": "CREATE VIEW try AS SELECT b FROM t",
    "jobs/clicks/day.hql": "CREATE TABLE day AS SELECT url FROM ${source_table}",
    "elsewhere.sql": "CREATE VIEW elsewhere AS SELECT c FROM t",
}
EDGES = {
    ("dbo.t.email", "dbo.v.email"),
    ("dbo.v.email", "dbo.masked.email"),
    ("raw.clicks.url", "ods.day.url"),
}
TWO_SOURCES = {
    "dwlineage.toml": '[sources.ddl]\npaths = ["ddl"]\n[sources.jobs]\npaths = ["jobs"]',
    "ddl/t.sql": "CREATE TABLE t (a int, b int)",
    "jobs/v.sql": "CREATE VIEW v AS SELECT a, b FROM t",
}


def load(product, folder, **flags):
    loader = Loader(product.connection)
    return loader.load_project(read_project(folder, Flags(**flags)), loader.loaded_from(folder))


def names(product):
    return [name for (name,) in product.rows("SELECT name FROM lineage.sources ORDER BY name")]


@pytest.fixture
def store(reused_product):
    yield reused_product
    for name in names(reused_product):
        Loader(reused_product.connection).remove(name)


def test_a_folder_is_loaded_as_its_file_says(store):
    assert "Loaded source dw" in store.run("load", store.write(FILES)).stderr
    assert store.pairs() == EDGES
    assert set(store.rows("SELECT file, status FROM lineage.files")) == {
        ("db/v.sql", "read"),
        ("db/scratch/try.sql", "excluded"),
        ("jobs/clicks/day.hql", "read"),
    }
    assert set(store.rows("SELECT name FROM lineage.tagged")) == {
        ("dbo.t.email",),
        ("dbo.v.email",),
    }
    assert store.rows("SELECT name FROM lineage.naming_breaches") == [("dbo.masked",)]
    assert store.rows("SELECT source FROM lineage.layer_breaches") == [("raw.clicks",)]
    assert "hunter2" not in str(store.rows("SELECT request FROM lineage_store.source"))


def test_a_refresh_reads_the_file_again_and_keeps_the_flags(store):
    folder = store.write(FILES)
    load(store, folder, schema="s")
    store.connection.execute("INSERT INTO lineage.tags (name, tag) VALUES ('s.t', 'own')")
    changed = PROJECT.partition("[tags]")[0].replace("**/scratch/**", "v.sql")
    (folder / "dwlineage.toml").write_bytes(changed.replace("\n", "\r\n").encode("utf-16"))
    Loader(store.connection).refresh()
    assert store.pairs() == {("s.t.b", "s.try.b"), ("raw.clicks.url", "s.day.url")}
    assert store.rows("DELETE FROM lineage.tags RETURNING tag") == [("own",)]
    assert store.rows("TABLE lineage.layer_rules") == store.rows("TABLE lineage.naming_rules") == []


def test_the_sources_of_a_file_replace_those_that_came_from_its_folder(store):
    folder = store.write(TWO_SOURCES)
    Loader(store.connection).load(Request((str(folder),)), "whole")
    load(store, folder)
    assert names(store) == ["ddl", "jobs"]
    (folder / "dwlineage.toml").write_text('[sources.jobs]\npaths = ["jobs"]')
    with pytest.raises(LineageError, match=r"no longer has .* sources\.ddl"):
        Loader(store.connection).refresh()
    load(store, folder)
    assert names(store) == ["jobs"]


def test_a_second_checkout_takes_the_place_of_the_first(store):
    first = store.write(FILES, "first")
    load(store, first)
    [summary] = load(store, store.write(FILES, "second"))
    assert names(store) == ["dw"]
    assert summary.remarks == [f"Until now, source dw came from {first}."]


def test_a_check_follows_the_file_of_the_checkout_that_it_is_given(store):
    load(store, store.write(FILES, "first"))

    def added(*paths):
        trial = try_load(Loader(store.connection), tuple(map(str, paths)), "dw", gives_way=False)
        assert {edge.change for edge in trial.edges} <= {"added"}
        return [edge.target for edge in trial.edges]

    same = store.write(FILES, "same")
    assert added(same) == added(same / "db", same / "jobs") == []
    wider = FILES | {"dwlineage.toml": PROJECT.replace('"jobs"]', '"jobs", "elsewhere.sql"]')}
    assert added(store.write(wider, "wider")) == ["dbo.elsewhere.c"]


def test_a_second_checkout_without_the_file_is_warned_of(store):
    code = "CREATE VIEW v AS SELECT a FROM t"
    store.load(code, "first")
    assert store.load("CREATE VIEW w AS SELECT a FROM t", "unrelated").twins == []
    assert store.load(code, "elsewhere", database="other").twins == []
    done = store.run("load", store.write(code, "second"), "--quiet")
    assert "the sources second and first hold mostly the same files" in done.stderr


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            "[sources.dw]\ndialekt = 'tsql'",
            "sources.dw.dialekt: no such key; did you mean dialect?",
        ),
        ("[source.dw]", "source: no such key; did you mean sources?"),
        ("[sources.dw]\ndialect = 'cobol'", "sources.dw.dialect: "),
        ("[sources.dw]\npaths = 'db'", "sources.dw.paths: expected array, got str"),
        ("[sources.dw]\npaths = ['gone']", "sources.dw.paths: no such file or folder: gone"),
        ("[sources.dw]\nexclude = ['a', 1]", "sources.dw.exclude[1]: expected str, got int"),
        ("[sources.dw]\nexclude = ['a\\']", "sources.dw.exclude: a\\ is no pattern"),
        ("[sources.'a b']\nencoding = 'x'", 'sources."a b".encoding: no encoding x'),
        ("[[sources.dw.files]]\nschema = 's'", "sources.dw.files[0].match: this key is missing"),
        ("[sources.dw.vars]\nday = [1]", "sources.dw.vars.day: expected"),
        ("[connections]\ncrm = 'pwd=x'", "connections.crm: write [DIALECT:][DATABASE.]SCHEMA"),
        ("[tags]\npii = '*.email'", "tags.pii: expected array, got str"),
        ("[[rules.naming]]\nschema = 's'\nkind = 'x'\npattern = 'p'", "rules.naming[0].kind: "),
        ("\n[sources.dw", "Expected ']'"),
    ],
)
def test_an_error_names_the_key(tmp_path, text, error):
    (tmp_path / "dwlineage.toml").write_text(text)
    with pytest.raises(LineageError, match=re.escape(f"dwlineage.toml: {error}")):
        read_project(tmp_path, Flags())


def test_a_pattern_that_postgresql_refuses_is_named(store):
    folder = store.write(FILES | {"dwlineage.toml": PROJECT.replace("^v", "(")})
    with pytest.raises(LineageError, match=re.escape("rules.naming[0].pattern: invalid regular")):
        load(store, folder)


def test_init_proposes_a_file_that_loads(store):
    table = "SET NOCOUNT ON\nGO\nCREATE TABLE [dbo].[t] ([{}] nvarchar(max))\nGO\n"
    folder = store.write(
        {
            "crm/Tables/t.sql": table.format("name"),
            "erp/Tables/t.sql": table.format("price"),
            "erp/Views/v.sql": "CREATE VIEW v AS SELECT * FROM t",
            "lake [1]/day.hql": "CREATE TABLE day AS SELECT url FROM ${clicks}",
            "unit_tests/v.sql": "CREATE VIEW tested AS SELECT x FROM t",
            "Job.scala": "",
        },
        "repo",
    )
    init(str(folder))
    file = folder / "dwlineage.toml"
    assert "Scala, 1 file" in file.read_text()
    file.write_text(file.read_text().replace('# clicks = ""', 'clicks = "raw.clicks"'))
    load(store, folder)
    assert store.pairs() == {
        ("erp.dbo.t.price", "erp.dbo.v.price"),
        ("raw.clicks.url", "default.day.url"),
    }
    with pytest.raises(LineageError, match="exists already"):
        init(str(folder))
