"""Files as people save them, and as pg_dump writes them."""

import gzip
import os
import random
import subprocess
import tracemalloc

import pytest

from dwlineage.scan.segments import read_segments
from dwlineage.store.programs import find_program

VIEW = "CREATE VIEW v AS\nSELECT {0} FROM t;\n"
DUMPED = """
CREATE SCHEMA s;
CREATE TABLE s.t (id int PRIMARY KEY, note text, twice int GENERATED ALWAYS AS (id * 2) STORED);
INSERT INTO s.t VALUES (1, E'it''s; \\n\\\\.\\nCREATE VIEW x AS SELECT $$');
CREATE MATERIALIZED VIEW s.m AS SELECT upper(note) AS loud FROM s.t;
"""


@pytest.mark.parametrize(
    ("encoding", "column"),
    [
        ("utf-8", "größe"),
        ("utf-8-sig", "größe"),
        ("utf-16", "größe"),
        ("utf-16-le", "größe"),
        ("utf-16-be", "größe"),
        ("cp1252", "größe"),
        ("cp1252", "prénom"),
        ("gbk", "订单金额"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(reused_product, encoding, column, line_end):
    reused_product.load({"v.sql": VIEW.format(column).replace("\n", line_end).encode(encoding)})
    assert reused_product.rows("SELECT source, line FROM lineage.transformations") == [
        (f"public.t.{column}", 2)
    ]


def test_code_is_found_by_its_content(reused_product):
    summary = reused_product.load(
        {
            "no extension": VIEW.format("a"),
            "w.txt": "insert into w (b) select b from t",
            "README.md": "CREATE VIEW nothing AS SELECT z FROM t;",
            "notes.txt": "Ask about the select few from sales.",
            "logo.bin": bytes(range(256)) * 4 + bytes(500),
            "broken.sql": b"\x00\x00\x01\x02" * 100,
        }
    )
    assert reused_product.pairs() == {("public.t.a", "public.v.a"), ("public.t.b", "public.w.b")}
    assert reused_product.problems() == [
        ("broken.sql", 1, "failed", "the file is binary, not text")
    ]
    assert (summary.files, summary.files_passed_over) == (3, 3)


def test_odd_file_names(reused_product):
    reused_product.load({os.fsdecode(b"caf\xe9 & 'x'\t.sql"): VIEW.format("a")})
    assert reused_product.rows("SELECT file FROM lineage.statements") == [("caf\\xe9 & 'x'\t.sql",)]


@pytest.mark.parametrize("form", ["plain", "gzip", "custom", "directory", "tar"])
def test_pg_dump(product, other_product, form, tmp_path):
    other_product.connection.execute(DUMPED)
    dump = tmp_path / "dump"
    options = ["--format=plain", "--compress=1"] if form == "gzip" else [f"--format={form}"]
    subprocess.run(
        [find_program("pg_dump"), *options, "-n", "s", "-f", dump, other_product.dsn], check=True
    )
    product.run("load", dump)
    assert product.pairs() == {("s.t.id", "s.t.twice"), ("s.t.note", "s.m.loud")}
    assert product.problems() == []


def test_copy_rows_take_no_memory_and_keep_the_line_numbers(tmp_path):
    path = tmp_path / "dump.sql.gz"
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.write(
            b"COPY t (a) FROM stdin;\n" + (b"x" * 199 + b"\n") * 200_000 + b"\\.\nSELECT 1;\n"
        )
    tracemalloc.start()
    segments = list(read_segments(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert segments == [(1, "COPY t (a) FROM stdin;\n"), (200_003, "SELECT 1;\n")]
    assert peak < 2_000_000


def test_damaged_dumps_keep_what_came_before(reused_product):
    packed = gzip.compress(("SELECT 1;\n" * 50_000).encode())
    reused_product.load(
        {"a.sql": VIEW.format("a") + "COPY t FROM stdin;\n1\n2\n", "b.sql.gz": packed[:-30]}
    )
    assert reused_product.pairs() == {("public.t.a", "public.v.a")}
    assert [problem[:3] for problem in reused_product.problems()] == [
        ("a.sql", 3, "failed"),
        ("b.sql.gz", 1, "failed"),
    ]


def test_a_file_that_is_included_twice_is_read_once(reused_product):
    reused_product.load(
        {
            "a.sql": "\\i lib/v.sql",
            "b.sql": "\\i lib/v.sql\n\\ir lib/v.sql",
            "lib/v.sql": VIEW.format("a"),
        }
    )
    assert reused_product.rows(
        "SELECT count(*) FROM lineage.statements WHERE file = 'lib/v.sql'"
    ) == [(1,)]
    assert set(reused_product.rows("SELECT caller, callee FROM lineage.calls")) == {
        ("a.sql", "lib/v.sql"),
        ("b.sql", "lib/v.sql"),
    }


def test_includes_stay_inside_the_folders_and_end(product):
    product.write({"outside.sql": VIEW.format("hidden")}, source="other")
    product.load({"a.sql": "\\i ../other/outside.sql\n\\i a.sql\nSELECT 1;"})
    assert product.pairs() == set()
    assert [problem[3] for problem in product.problems()] == [
        "included file ../other/outside.sql is not in the folders given",
        "a.sql includes itself",
    ]


def test_a_large_file_is_parsed_in_parts_with_the_same_result(product):
    views = [
        f"CREATE VIEW v{n + 1} AS SELECT * FROM v{n}; -- {random.Random(n).randbytes(300).hex()}\n"
        for n in range(1000)
    ]
    product.load("CREATE TABLE v0 (a int);\n" + "".join(views))
    found = product.rows("SELECT source, target, line FROM lineage.transformations")
    assert set(found) == {(f"public.v{n}.a", f"public.v{n + 1}.a", n + 2) for n in range(1000)}


@pytest.mark.parametrize(
    ("dialect", "code"),
    [
        ("tsql", "CREATE VIEW [v] AS SELECT TOP 5 a FROM t\nGO\n"),
        ("oracle", "CREATE TABLE t (a VARCHAR2(5));"),
        ("mysql", "CREATE TABLE `t` (a int) ENGINE=InnoDB;"),
        ("teradata", "CREATE MULTISET TABLE t (a int) PRIMARY INDEX (a);"),
        ("hive", "CREATE TABLE t (a int) STORED AS ORC;"),
        ("snowflake", "CREATE OR REPLACE TABLE t (a TIMESTAMP_NTZ);"),
        ("bigquery", "CREATE TABLE d.t (a INT64);"),
        ("greenplum", "CREATE TABLE t (a int) DISTRIBUTED BY (a);"),
        ("postgres", "CREATE TABLE t (a int); -- was VARCHAR2"),
        ("postgres", "CREATE TABLE t (object_id int, sortkey int);"),
        ("postgres", "CREATE FUNCTION f() RETURNS date AS $body$ SELECT sysdate $body$;"),
        ("redshift", "CREATE TABLE t (a int) SORTKEY (a);"),
        ("tsql", "CREATE TABLE [t] ([a] int)"),
        ("tsql", "SELECT a\n/\nCASE b WHEN 0 THEN 1 END FROM dbo.t"),
        ("mysql", "CREATE TABLE t (a int) DISTRIBUTED BY HASH (a);"),
        ("oracle", 'CREATE VIEW v AS SELECT a FROM "dbo"."t"@"erp";'),
        ("mysql", "DROP TABLE\n#drop it\nt;\nSELECT @n := a\n/\n(b + 1) FROM t;"),
    ],
)
def test_a_plain_file_takes_the_dialect_of_its_neighbours(reused_product, dialect, code):
    assert reused_product.load({"a.sql": code, "plain.sql": "SELECT 1"}).dialects == {dialect: 2}


@pytest.mark.parametrize(
    ("dialect", "code"),
    [
        ("postgres", "CREATE USER u WITH ENCRYPTED PASSWORD 'hunter2';"),
        ("postgres", "SELECT * FROM dblink('host=h password=hunter2', 'SELECT 1') AS t (a int);"),
        ("postgres", "CREATE USER MAPPING FOR u SERVER s OPTIONS (user 'u', password 'hunter2');"),
        ("postgres", "DO $$ DECLARE url text := 'postgresql://u:hunter2@h/d'; BEGIN END $$;"),
        ("oracle", "connect u/hunter2@db\nCREATE USER u IDENTIFIED BY hunter2;"),
        ("tsql", "CREATE LOGIN u WITH PASSWORD = N'hunter2'"),
        ("tsql", "EXEC ('CREATE LOGIN u WITH PASSWORD = ''hunter2''')"),
        ("teradata", ".LOGON h/u,hunter2;\nCREATE USER u AS PERM = 1, PASSWORD = hunter2;"),
        ("mysql", "CREATE USER u IDENTIFIED WITH mysql_native_password BY 'hunter2';"),
        ("redshift", "COPY t FROM 's3://b/k' CREDENTIALS 'aws_secret_access_key=hunter2';"),
    ],
)
def test_passwords_do_not_reach_the_store(reused_product, dialect, code):
    reused_product.load(code, dialect=dialect)
    assert "hunter2" not in repr(reused_product.snapshot())
    assert reused_product.rows(
        "SELECT count(*) FROM lineage.statements WHERE status = 'failed'"
    ) == [(0,)]


def test_a_column_named_password_keeps_its_lineage(reused_product):
    reused_product.load("UPDATE u SET password=s.password, pwd = 'x' FROM s WHERE s.kind = 'a'")
    assert reused_product.pairs() == {("public.s.password", "public.u.password")}


def test_a_mistyped_defining_query_is_not_taken_for_a_storage_clause(reused_product):
    reused_product.load("CREATE TABLE t (a int);\nCREATE TABLE x AS SELEC a FROM t;")
    [(_, line, status, reason)] = reused_product.problems()
    assert (line, status) == (2, "failed")
    assert "a query" in reason
