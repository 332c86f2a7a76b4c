"""What docs/limits.md promises: bad input costs only itself, and a bad end changes nothing."""

import gzip
import os
import re
import resource
import signal
import subprocess
import sys
import zipfile

import pytest

from dwlineage.errors import UnreadableError
from dwlineage.load import analysis, caps
from dwlineage.scan import includes, segments, sheets
from fuzzing import analysed, problems_in, write

pytestmark = pytest.mark.workers

GOOD = {"good.sql": "CREATE VIEW v AS SELECT a FROM t;"}
EDGES = {("public.t.a", "public.v.a")}


def spin():
    while True:
        pass


def spin_deaf():
    signal.signal(signal.SIGPROF, signal.SIG_IGN)
    spin()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (spin, "took more than 0.5 seconds"),
        (spin_deaf, "died"),
        (lambda: {}["x"], "KeyError"),
        pytest.param(
            lambda: bytes(8 << 30),
            "memory ran out",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
        ),
    ],
)
def test_a_file_that_overruns_costs_only_itself(
    reused_product, monkeypatch, tmp_path, fault, cause
):
    write(tmp_path, GOOD)
    analysed(tmp_path, list(GOOD))  # Else a worker would spend its time on imports.
    driver, survey = os.getpid(), analysis.survey

    def faulty(name, *rest):
        if os.getpid() != driver and name[1] == "bad.sql":
            fault()
        return survey(name, *rest)

    monkeypatch.setattr(analysis, "survey", faulty)
    monkeypatch.setattr(caps, "SECONDS", 0.5)
    monkeypatch.setitem(caps._KILLERS, signal.ITIMER_REAL, 1000)  # The machine may be busy.
    reused_product.load({**GOOD, "bad.sql": f"SELECT '{cause}'"})
    [(file, _, status, error)] = reused_product.problems()
    assert (file, status, cause in error) == ("bad.sql", "failed", True)
    assert reused_product.pairs() == EDGES


@pytest.mark.parametrize(
    ("dialect", "code", "cause"),
    [
        ("postgres", "SELECT " + "{" * 30_000, "nested more than 200"),
        ("postgres", "SELECT " + "NOT " * 30_000 + "a", "nested more than 200"),
        ("mysql", "SELECT " + "date(" * 40 + "a" + ")" * 40, "DATE is nested more than 12"),
        ("mysql", "SELECT 1 FROM t" + " JOIN u" * 40, "joins have no condition"),
        ("postgres", "\\set a 12345678\n" + "\\set a :a:a:a:a\n" * 12, "expand to more than"),
        ("hive", "set a=12345678;\n" + "set a=${a}${a};\n" * 19, "longer than 1 MiB"),
        (
            "hive",
            f"set a={'x' * 9999};\nSELECT {'${a}' * 9999};set b=1",
            "expand to more than 16 MiB",
        ),
        ("postgres", "\\i " + "x/" * 9999, "not in the folders given"),
    ],
    ids=lambda value: value[:20],
)
def test_input_past_a_limit_is_refused(tmp_path, dialect, code, cause):
    write(tmp_path, {"a.sql": f"{code};\n;{GOOD['good.sql']}"})
    _, rows = analysed(tmp_path, ["a.sql"], dialect)
    assert cause in problems_in(rows)[0][1]
    assert rows["flow"]


def test_unpacked_code_and_includes_have_a_limit(tmp_path, monkeypatch):
    for module in (segments, includes):
        monkeypatch.setattr(module, "LARGEST_CODE", 1 << 20)
    packed = gzip.compress(b" " * (2 << 20))
    write(tmp_path, {"a.sql.gz": packed, "b.sql": "\\i c.sql\n" * 3, "c.sql": " " * 600_000})
    causes = problems_in(analysed(tmp_path, ["a.sql.gz", "b.sql"], "postgres")[1])
    assert ["more than 1 MiB" in cause for _, cause in causes] == [True, True]


def test_a_workbook_has_an_unpacked_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/styles.xml", b" " * (2 << 20))
    with pytest.raises(UnreadableError, match="unpacks to more than 1 MiB"):
        list(sheets.read_rows(tmp_path / "a.xlsx", sheets.Columns({}, bool, "")))


def test_loops_of_links_and_odd_files(product):
    odd = {
        "binary.sql": bytes(range(256)) + bytes(999),
        "nul.sql": "SELECT\0 1;",
        "nul.py": "cursor.execute('SELECT \\0 \\ud800')",
        "a.sql": "\\i loop.sql\n\\i pipe.sql",
    }
    folder = product.write({**GOOD, **odd})
    (folder / "loop.sql").symlink_to("loop.sql")
    (folder / "again").symlink_to(".")
    os.mkfifo(folder / "pipe.sql")
    product.run("load", folder)
    assert product.pairs() == EDGES
    failed = {file for file, *_ in product.problems()}
    assert failed - {"nul.py"} == {"a.sql", "binary.sql", "loop.sql"}


def test_a_package_reads_no_neighbour_outside_the_folders(product):
    outside = product.write({"x.sql": "CREATE VIEW hidden AS SELECT a FROM t"}, "other")
    job = (
        "<job><name>j</name><job_version/><entries><entry><name>e</name><type>SQL</type>"
        "<sqlfromfile>T</sqlfromfile><sqlfilename>x.txt</sqlfilename></entry></entries></job>"
    )
    folder = product.write({"j.kjb": job})
    (folder / "x.txt").symlink_to(outside / "x.sql")
    product.run("load", folder / "j.kjb")
    assert product.pairs() == set()
    assert "x.txt" in str(product.problems())


_HANGING = """
import os, signal
from dwlineage.cli.main import run
from dwlineage.load import analysis

def hang(*_):
    print("working", flush=True)
    signal.pause()
analysis.survey = hang
run()
"""


def test_ctrl_c_ends_a_load_whose_workers_are_busy(product):
    product.load(GOOD)
    folder = product.write({"b.sql": "SELECT 1"})
    command = product.command("load", "--source", "main", folder)
    command[1:3] = "-c", _HANGING
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == "working\n"
            process.send_signal(signal.SIGINT)
            log = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, "Traceback" in log) == (130, False), log
    assert product.pairs() == EDGES


def test_a_store_whose_disk_is_full_keeps_its_graph(product):
    product.load(GOOD)
    product.connection.execute(
        "CREATE FUNCTION lineage_store.refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        " RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; END $$;"
        " CREATE TRIGGER refuse BEFORE INSERT ON lineage_store.flow"
        " EXECUTE FUNCTION lineage_store.refuse()"
    )
    folder = product.write({"b.sql": "CREATE VIEW w AS SELECT b FROM t"})
    done = product.run("load", "--source", "main", folder, code=1)
    assert "No space left" in done.stderr
    assert product.pairs() == EDGES


def test_a_driver_that_cannot_write_files_keeps_the_graph(product):
    product.load(GOOD)
    product.connection.execute("CREATE TABLE public.live (a int)")
    done = subprocess.run(
        product.command("load", product.dsn),
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
    )
    assert done.returncode == 1
    assert re.fullmatch(r"dwlineage: .*File too large.*\n", done.stderr)
    assert product.pairs() == EDGES
