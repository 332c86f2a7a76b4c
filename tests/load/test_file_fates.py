"""Every file under a source's paths is accounted for, and the summary says what would help."""

import shutil

import pytest

from dwlineage.cli.summary import described
from dwlineage.errors import LineageError
from dwlineage.load import walk
from dwlineage.load.summary import Advice
from dwlineage.scanners.unsupported import unsupported_kind

VIEW = "CREATE VIEW v AS SELECT a FROM t;"
SCALA = 'spark.table("a").write.saveAsTable("b")'


def statuses(product):
    return dict(product.rows("SELECT file, status FROM lineage.files"))


def test_every_file_has_a_status(reused_product):
    summary = reused_product.load(
        {
            "main.sql": "\\i part.inc\nSELECT 1;\nSELECT FROM FROM;",
            "part.inc": VIEW,
            "broken.sql": b"\0\0\1\2" * 100,
            "Job.scala": SCALA,
            "README.md": "Read me.",
            "scratch/old.sql": "CREATE VIEW old AS SELECT b FROM t",
            ".gitignore": "*.log",
            ".git/HEAD": "ref: refs/heads/main",
            "env/pyvenv.cfg": "home = /usr/bin",
            "env/bin/tool.py": "",
            "db/Sales.sqlproj": "",
            "db/obj/old.sql": "CREATE VIEW old AS SELECT b FROM t",
        },
        exclude=("**/scratch/**",),
    )
    assert set(reused_product.rows("SELECT file, status, reason FROM lineage.files")) == {
        ("main.sql", "read", "1 of its 2 statements not fully understood"),
        ("part.inc", "read", "read for main.sql"),
        ("broken.sql", "failed", "the file is binary, not text"),
        ("Job.scala", "unsupported", "Scala files can carry data flow, but are not read"),
        ("README.md", "other", "no code was recognised in it"),
        ("scratch/old.sql", "excluded", "matches **/scratch/**"),
        (".gitignore", "excluded", "a hidden file"),
        (".git/", "excluded", "a hidden folder"),
        ("env/", "excluded", "a virtual environment"),
        ("db/Sales.sqlproj", "read", None),
        ("db/obj/", "excluded", "a folder that a tool fills"),
    }
    assert reused_product.pairs() == {("public.t.a", "public.v.a")}
    unsupported = "SELECT file FROM lineage.problems WHERE status = 'unsupported'"
    assert reused_product.rows(unsupported) == [("Job.scala",)]
    assert list(described(summary))[1:3] == [
        "  Connected:   2 of 2 tables and views; lineage was found in 1 file",
        "  Not read:    Scala (1 file), which can carry data flow",
    ]

    shutil.rmtree(reused_product.folder)
    reused_product.load({"v.sql": VIEW})
    assert statuses(reused_product) == {"v.sql": "read"}


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("ORDERS.VIEW.LKML", "view: orders {}", "LookML"),
        ("job.item", '<talendfile:ProcessType xmi:version="2.0">', "Talend"),
        ("shopping.item", "milk", None),
        ("export.xml", "<?xml version='1.0'?><DSExport>", "DataStage"),
        ("pom.xml", "<project/>", None),
        ("Load.java", 'run("INSERT INTO a SELECT x FROM b");', "Java"),
        ("Main.java", "class Main {}", None),
        ("night.ps1", "Invoke-Sqlcmd -InputFile load.sql", "PowerShell"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kind_is_told_by_its_suffix_and_its_start(tmp_path, name, text, kind, encoding):
    (tmp_path / name).write_text(text + "\r\n" * 20, encoding)
    assert unsupported_kind(tmp_path / name) == kind


def test_a_folder_of_unsupported_files_is_refused_by_their_kind(reused_product):
    with pytest.raises(LineageError, match="only kinds that are not read: Scala"):
        reused_product.load({"Job.scala": SCALA}, source="scala")


def test_exclusions_mean_what_they_do_in_gitignore(reused_product):
    files = dict.fromkeys(["v.sql", "a/x.tmp.sql", "old/x.sql", "old/keep.sql"], VIEW)
    summary = reused_product.load(files, exclude=("*.tmp.sql", "old/*", "!keep.sql", "typo/"))
    read = {file for file, status in statuses(reused_product).items() if status == "read"}
    assert read == {"v.sql", "old/keep.sql"}
    assert summary.remarks == ["The pattern typo/ matches no file."]


def test_a_large_excluded_folder_is_one_row(reused_product, monkeypatch):
    monkeypatch.setattr(walk, "_MOST_LISTED", 1)
    reused_product.load({"v.sql": VIEW, "data/1.sql": "", "data/2.sql": ""}, exclude=("data",))
    assert statuses(reused_product) == {"v.sql": "read", "data/": "excluded"}


def test_an_excluded_file_is_not_included_either(reused_product):
    reused_product.load(
        {"main.sql": "SELECT 1;\n\\i seed.sql", "seed.sql": VIEW}, exclude=("seed*",)
    )
    assert reused_product.pairs() == set()
    assert reused_product.problems() == [
        ("main.sql", 2, "failed", "included file seed.sql is excluded")
    ]


@pytest.mark.parametrize(
    ("code", "advice", "option"),
    [
        (
            "CREATE TABLE t (a int); CREATE VIEW mart.v AS SELECT a FROM etl.t",
            Advice("schema", "etl", 1, "public.t and etl.t"),
            {"schema": "etl"},
        ),
        (
            "CREATE TABLE s.t (a int); CREATE VIEW dw.s.v AS SELECT a FROM dw.s.t",
            Advice("database", "dw", 1, "s.t and dw.s.t"),
            {"database": "dw"},
        ),
        (
            "CREATE VIEW v AS SELECT a FROM ${orders}",
            Advice("var", "orders", 1, "code.sql"),
            {"variables": {"orders": "t"}},
        ),
    ],
)
def test_the_option_that_would_help_is_named_until_it_is_given(
    reused_product, code, advice, option
):
    assert reused_product.load(code).advice == [advice]
    assert reused_product.load(code, **option).advice == []


def test_a_table_is_not_joined_to_the_one_that_it_is_copied_from(reused_product):
    assert reused_product.load("INSERT INTO etl.t (a) SELECT a FROM t").advice == []


def test_a_star_is_never_the_column_to_try(reused_product):
    folder = reused_product.write("CREATE VIEW v AS SELECT * FROM t")
    assert "upstream" not in reused_product.run("load", folder, "--source", "main").stderr
