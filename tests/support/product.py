"""Use the product as its users do: through its command and its public views."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from dwlineage.load.loader import Loader
from dwlineage.load.request import Request
from dwlineage.store.connection import connect
from warm_python import run_command

ROOT = Path(__file__).parents[2]
VIEWS = (
    "objects",
    "statements",
    "transformations",
    "reads",
    "column_edges",
    "filter_columns",
    "table_edges",
    "schema_edges",
    "reachable",
    "scores",
    "calls",
    "accesses",
)


class Product:
    def __init__(self, dsn, folder):
        self.dsn, self.folder = dsn, folder
        self.connection = connect(dsn)

    def write(self, files, source="main"):
        """Make the source's folder hold exactly these files."""
        folder = self.folder / source
        for old in [path for path in folder.rglob("*") if path.is_file()]:
            old.unlink()
        for name, content in ({"code.sql": files} if isinstance(files, str) else files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def load(self, files, source="main", guards=None, **options):
        """Load in this process, which is quicker than the command."""
        request = Request((str(self.write(files, source)),), **options)
        return Loader(self.connection, guards).load(request, source)

    def command(self, *arguments):
        return [sys.executable, "-m", "dwlineage", "--dsn", self.dsn, *map(str, arguments)]

    def run(self, *arguments, code=0, env=None):
        words = ["--dsn", self.dsn, *map(str, arguments)]
        done = run_command(words, ROOT, {**os.environ, **(env or {})})
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    @contextmanager
    def viewer(self, *options):
        """The address of a running viewer, which must log no traceback."""
        command = self.command("serve", "--port", 0, *options)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as process:
            try:
                yield process.stdout.readline().strip()
            finally:
                process.terminate()
            log = process.communicate()[1]
        assert "Traceback" not in log, log

    def rows(self, query, *parameters):
        return self.connection.execute(query, parameters or None).fetchall()

    def pairs(self, view="column_edges"):
        return set(self.rows(f"SELECT source, target FROM lineage.{view}"))

    def problems(self):
        return self.rows(
            "SELECT file, line, status, error FROM lineage.statements"
            " WHERE error IS NOT NULL ORDER BY file, line, error"
        )

    def snapshot(self):
        """Every public view of the current graph, as sorted rows."""
        return {view: sorted(self.rows(f"TABLE lineage.{view}"), key=repr) for view in VIEWS}
