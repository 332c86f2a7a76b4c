"""The SQL found in Python programs, and the SQL that stands for their DataFrames."""

from textwrap import dedent

import pytest
import sqlglot

from dwlineage.records import Piece
from dwlineage.scanners.scripts.python import read_program
from dwlineage.scanners.scripts.python.lines import Lines
from dwlineage.scanners.scripts.python.modules import Modules

SPARK = (
    "from pyspark.sql import Window, functions as F\na, b = spark.table('a'), spark.table('b')\n"
)


def scan(program: str, **variables: str) -> list[Piece]:
    text = dedent(program).removeprefix("\n")
    return read_program(text, "", Modules(Lines()), variables, ()).texts()


def texts(program: str, **variables: str) -> list[str]:
    pieces = scan(program, **variables)
    assert [piece for piece in pieces if piece.error or piece.runs or piece.doubt] == []
    return [piece.text for piece in pieces]


def test_sql_is_placed_where_it_is_written() -> None:
    program = '''
        import psycopg2
        TABLE = "a"
        SQL = f"""
        delete from {TABLE} where id = %s and x like '%%s'""".strip()
        psycopg2.connect("password=x").cursor().execute(SQL, [1])
    '''
    assert scan(program) == [Piece("delete from a where id = NULL and x like '%s'", 4, "postgres")]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("cur.execute('x %s %d' % ('a', 1))", ["x a 1"]),
        ("cur.execute('x %(t)s' % {'t': 'a'})", ["x a"]),
        ("t = 'a'\ncur.execute('x {t}'.format(**locals()))", ["x a"]),
        ("cur.execute('x {} {t} {u}'.format('a', t=f()))", ["x a ${f} ${u}"]),
        ("cur.execute('x ' + ', '.join(c.upper() for c in ['a', 'b']))", ["x A, B"]),
        ("q = ['x']\nq.append('y')\ncur.execute(' '.join(q).replace('y', 'z'))", ["x z"]),
        ("import os\ncur.execute(f\"x {os.environ['GIVEN']} {os.getenv('S', 'd')}\")", ["x 7 d"]),
        ("import sys\nday = sys.argv[1]\ncur.execute(f'x {day}')", ["x ${day}"]),
        ("for k, v in {'a': 1, 'b': 2}.items(): cur.execute(f'x {k} {v}')", ["x a 1", "x b 2"]),
        ("if f(): a, b = 1, 2\nelse: a, b = 3, 4\ncur.execute(f'x {a} {b}')", ["x 1 2", "x 3 4"]),
        ("cur.execute('x {{{0}}} ${{a}} {d[k]!r}'.format(1, d={'k': 2}))", ["x {1} ${a} 2"]),
        ("cur.execute(f'x {u} {{0:02d}}'.format(3))", ["x ${u} 03"]),
        (
            "def f(a, b): a.append(1); b = [2]; b.append(3)\na = []; b = []\nf(a, b)\n"
            "cur.execute(f'x {a} {b}')",
            ["x (1) ()"],
        ),
        ("if False: cur.execute('x')", ["x"]),
        ("def q(n):\n if n: return 'x'\n return 'y'\ncur.execute(q(f()))", ["x", "y"]),
        ("def run(q): cur.execute(q)\ndef unused(t): run(f'x {t}')", ["x ${t}"]),
        ("try: cur.execute('x')\nexcept E: cur.execute('y')", ["x", "y"]),
        ("cur.executemany('x values (?, ?) -- why?', rows)", ["x values (NULL, NULL) -- why?"]),
        ("from sqlalchemy import text\nconn.execute(text('x :a, b::int'))", ["x NULL, b::int"]),
        ("from string import Template\ncur.execute(Template('x $t').substitute(t='a'))", ["x a"]),
        ("from lib import run\nrun('delete from a')\nprint('delete from b')", ["delete from a"]),
        ("import os\nos.system('hive -e \"x %s\"' % 'a')", ["x a"]),
        ("import subprocess\nsubprocess.run(['psql', '-c', \"x 'a'\"])", ["x 'a'"]),
        ("request.execute()\npool.execute(job)", []),
        ("print 'a'\ntry: cur.execute('x')\nexcept E, e: print >>f, e", ["x"]),
    ],
)
def test_evaluation(program: str, expected: list[str]) -> None:
    assert texts(program, GIVEN="7") == expected


@pytest.mark.parametrize(
    "addition",
    [
        "if f(): q += ' and c# = 1'",
        "if f(): q = f'{q} and c# = 1'",
        "if f(): q = '{} and c# = 1'.format(q)",
        "if f(): q = '%s and c# = %d' % (q, 1)",
        "q = more(q, 'c#')",
        "q = q + (' and c# = 1' if f() else '')",
    ],
)
@pytest.mark.parametrize("count", [200, 1000])
def test_optional_filters_are_all_in_one_text(addition: str, count: int) -> None:
    """The interpreter counts its steps, and reports a program that takes too many."""
    start = "delete from t where true"
    additions = [addition.replace("#", str(number)) for number in range(count)]
    helper = "def more(q, c):\n if f(): q += f' and {c} = 1'\n return q"
    program = "\n".join([helper, f"q = '{start}'", *additions, "cur.execute(q)"])
    filters = "".join(f" and c{number} = 1" for number in range(count))
    assert texts(program) == [start + filters, start]


def test_methods_are_followed_with_their_object() -> None:
    program = """
        class Job:
            schema = "dw"
            def __init__(self, table):
                self.table = table
            def run(self, sql):
                self.cursor.execute(sql)
        class Clear(Job):
            def __init__(self):
                super().__init__("a")
            def start(self):
                self.run(f"truncate {self.schema}.{self.table}")
    """
    assert scan(program) == [Piece("truncate dw.a", 11)]


def test_airflow_operators() -> None:
    program = """
        PostgresOperator(sql=["x {{ params.t }} '{{ ds }}'", "load.sql"], params={"t": "a"})
        BashOperator(bash_command="hive -e y")
    """
    assert scan(program) == [
        Piece("x a '${ds}'", 1, "postgres"),
        Piece(
            "PostgresOperator load.sql", 1, "postgres", runs="load.sql", gives=(("params.t", "a"),)
        ),
        Piece("y", 2, "hive"),
    ]


def test_a_file_of_sql_is_a_script_that_is_run() -> None:
    program = "with open('sql/a.sql') as f:\n for q in f.read().split(';'): cur.execute(q)"
    assert scan(program) == [Piece("execute sql/a.sql", 2, runs="sql/a.sql")]


def test_a_stored_query_becomes_a_view() -> None:
    program = """
        from pyspark.sql.functions import *
        def store(df, table):
            df.write.mode("append").insertInto(f"dw.{table}")
        df = spark.sql("select x from a;")
        store(df.withColumn("day", lit("d")), "b")
        spark.sql("select * from dw.b").show()
    """
    assert scan(program) == [
        Piece("CREATE OR REPLACE TEMP VIEW query_4 AS select x from a", 4, "spark"),
        Piece("INSERT INTO dw.b SELECT * REPLACE ('d' AS day) FROM query_4", 3, "spark"),
        Piece("select * from dw.b", 6, "spark"),
    ]


@pytest.mark.parametrize(
    ("frame", "query"),
    [
        ("a.select('x', (a.y * 2).alias('z')).cache()", "SELECT x, (y * 2) AS z FROM a"),
        ("a.selectExpr('x + 1 as y')", "SELECT x + 1 as y FROM a"),
        (
            "a.withColumnRenamed('x', 'y z').drop('w')",
            "WITH step_1 AS (SELECT * RENAME (x AS `y z`) FROM a) SELECT * EXCEPT (w) FROM step_1",
        ),
        (
            "a.select(F.when(~a['x'].isNull(), 'y').otherwise(F.col('z')).cast('int'))",
            "SELECT CAST(CASE WHEN (NOT (x IS NULL)) THEN 'y' ELSE z END AS int) FROM a",
        ),
        (
            "a.select(F.concat_ws('-', 'x'), F.date_format('d', 'y'), F.udf(f)('u'))",
            "SELECT concat_ws('-', x), date_format(d, 'y'), udf(u) FROM a",
        ),
        (
            "a.select(F.rank().over(Window.partitionBy('x').orderBy(F.desc('y'))))",
            "SELECT rank() OVER (PARTITION BY x ORDER BY y) FROM a",
        ),
        (
            "a.where((a.x > 1) & a.y.isin(1, 2))",
            "SELECT * FROM a WHERE ((x > 1) AND (y IN (1, 2)))",
        ),
        (
            "a.groupBy('x').agg(F.countDistinct('y').alias('n'))",
            "SELECT x, count(DISTINCT y) AS n FROM a GROUP BY x",
        ),
        (
            "a.join(b, a.id == b.id, 'left').drop(b.id)",
            "SELECT side_1.*, side_2.* EXCEPT (id) FROM a AS side_1"
            " LEFT JOIN b AS side_2 ON (side_1.id = side_2.id)",
        ),
        (
            "a.alias('l').join(a.alias('r'), ['id']).filter('l.x > 1').select('r.x')",
            "SELECT r.x FROM a AS l INNER JOIN a AS r USING (id) WHERE l.x > 1",
        ),
        ("a.union(b)", "SELECT * FROM a UNION ALL SELECT * FROM b"),
        ("spark.read.option('x', 1).csv('/in')", "SELECT * FROM csv.`/in`"),
        ("spark.read.jdbc('jdbc:mysql://h/shop?password=x', 't')", "SELECT * FROM shop.t"),
    ],
)
def test_steps(frame: str, query: str) -> None:
    assert texts(f"{SPARK}{frame}.write.insertInto('t')") == [f"INSERT INTO t {query}"]
    sqlglot.parse_one(query, dialect="spark")


@pytest.mark.parametrize(
    ("sink", "head"),
    [
        ("write.mode('overwrite').saveAsTable('t')", "CREATE TABLE t AS"),
        ("write.saveAsTable('t', mode='append')", "INSERT INTO t BY NAME"),
        ("write.insertInto('t', overwrite=True)", "INSERT OVERWRITE TABLE t"),
        ("writeTo('t').append()", "INSERT INTO t BY NAME"),
        ("createOrReplaceTempView('t')", "CREATE OR REPLACE TEMP VIEW t AS"),
        ("write.partitionBy('d').parquet('/out')", "CREATE TABLE IF NOT EXISTS parquet.`/out` AS"),
        (
            "write.format('jdbc').options(dbtable='s.t', password='x').save()",
            "INSERT INTO s.t BY NAME",
        ),
    ],
)
def test_sinks(sink: str, head: str) -> None:
    assert scan(f"{SPARK}a.{sink}") == [Piece(f"{head} SELECT * FROM a", 3, "spark")]


def test_another_step_keeps_the_tables_and_is_named() -> None:
    assert scan(f"{SPARK}enrich(a, b).write.insertInto('t')") == [
        Piece(
            "INSERT INTO t SELECT * FROM a AS side_1 CROSS JOIN b AS side_2",
            3,
            "spark",
            doubt="the DataFrame step enrich is not followed by column",
        )
    ]


def test_pandas() -> None:
    program = """
        import pandas as pd, sqlalchemy
        engine = sqlalchemy.create_engine("postgresql://u:x@h/db")
        df = pd.read_sql("select x from a", engine)
        df.rename(columns={"x": "y"}).to_sql("b", engine, schema="dw")
    """
    assert scan(program) == [
        Piece("CREATE OR REPLACE TEMP VIEW query_3 AS select x from a", 3, "postgres"),
        Piece("INSERT INTO dw.b BY NAME SELECT * RENAME (x AS y) FROM query_3", 4, "postgres"),
    ]


def test_sql_that_cannot_be_found_is_reported() -> None:
    assert scan("query = fetch()\ncur.execute(query)") == [
        Piece("execute ${query}", 2, error="the SQL given to execute is unknown")
    ]


def test_a_syntax_error_costs_its_line() -> None:
    assert scan("cur.execute('x')\n%load_ext sql\ncur.execute('y')") == [
        Piece("x", 1),
        Piece("y", 3),
        Piece("", 2, error="Python syntax error: invalid syntax"),
    ]


@pytest.mark.parametrize(
    "program",
    [
        "a = 'x'\n" + "a = a + a\n" * 60,
        "for a in range(99):\n for b in range(99):\n  for c in range(99): f(a)",
        "a = " + "(" * 500,
    ],
    ids=["long", "slow", "deep"],
)
def test_expansion_is_bounded(program: str) -> None:
    assert [bool(piece.error) for piece in scan(program)] == [True]


def test_a_path_made_of_fetched_values_keeps_its_plain_name():
    program = SPARK + "row = a.first()\nb.write.parquet(f'{row.mount}/{row.folder}')"
    assert texts(program) == ["CREATE TABLE IF NOT EXISTS ${mount_folder} AS SELECT * FROM b"]


def test_a_function_is_followed_once_however_many_results_it_has():
    level = (
        "def f{0}():\n    x = f{1}()\n    if a: return 1\n    if b: return 'x'\n    return 2.5\n"
    )
    program = "".join(level.format(n, n + 1) for n in range(12))
    ending = "y = f0()\ncursor.execute(f'DELETE FROM t_{y}')"
    assert texts(program + ending) == [f"DELETE FROM t_{each}" for each in (1, "x", 2.5)]


SEVEN_CHOICES = "".join(f"v{n} = 1 if unknown{n} else 2\n" for n in range(7))


@pytest.mark.parametrize(
    "harmless",
    [
        SEVEN_CHOICES + "print(v0, v1, v2, v3, v4, v5, v6)",
        SEVEN_CHOICES + "logger.info(f'{v0} {v1} {v2} {v3} {v4} {v5} {v6}')",
        "rows = [[x.a, x.b] if x.is_pair else [x.a] for x in (p, q, r, s, t, u, v)]",
    ],
    ids=["print", "log", "lists of unknowns"],
)
def test_variants_that_change_no_sql_cast_no_doubt(harmless):
    assert texts(f"{harmless}\ncursor.execute('DELETE FROM t')") == ["DELETE FROM t"]


@pytest.mark.parametrize(
    "program",
    [
        "print(cursor.execute('DELETE FROM t'))",
        "def info(table): cursor.execute(f'DELETE FROM {table}')\ninfo('t')",
    ],
)
def test_a_message_that_runs_sql_is_followed(program):
    assert texts(program) == ["DELETE FROM t"]


def test_the_columns_of_a_frame_follow_the_view_that_it_reads():
    program = SPARK + (
        "for name in ('x', 'y'):\n"
        "    a.select(name).createOrReplaceTempView('v')\n"
        "    spark.sql(f\"DROP TABLE {spark.table('v').columns[0]}\")"
    )
    assert [it for it in texts(program) if "DROP" in it] == ["DROP TABLE x", "DROP TABLE y"]
