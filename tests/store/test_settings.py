"""Servers as people have them: behind a pooler, and with settings of their own."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen

import psycopg
import pytest

from dwlineage.store import server
from product import Product

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
# Of two server connections, each transaction gets the one that has been idle for longer.
POOLER = """
[databases]
* = host={info.host} port={info.port} user={info.user}
[pgbouncer]
unix_socket_dir = {folder}
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
client_login_timeout = 20
log_connections = 0
log_disconnections = 0
"""
CODE = "CREATE TABLE s.a (x int, net_sum int);\nCREATE VIEW s.b AS SELECT x FROM s.a;\n"
LOG = "time,user,query\n2024-01-02 02:00,anna,select x from s.b\n"


def with_odd_settings(dsn):
    with psycopg.connect(dsn, autocommit=True) as owner:
        for setting in (
            "DateStyle = 'SQL, DMY'",
            "IntervalStyle = iso_8601",
            "standard_conforming_strings = off",
        ):
            owner.execute(f"ALTER DATABASE {owner.info.dbname} SET {setting}")
    return dsn


@pytest.fixture
def odd_dsn(dsn):
    return with_odd_settings(dsn)


@pytest.fixture
def open_server(server_url):
    """PgBouncer will not run as root, and no other user can enter the folders of pytest."""
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        Path(home).chmod(0o755)
        patch.setenv("DWLINEAGE_HOME", home)
        try:
            yield with_odd_settings(server.start())
        finally:
            server.stop()


@pytest.fixture
def pooled_dsn(open_server):
    if not PGBOUNCER:
        pytest.skip("PgBouncer is not installed")
    owner = (server.home() / "postgres").stat().st_uid
    folder = server.home() / "pooler"
    folder.mkdir()
    os.chown(folder, owner, -1)
    with psycopg.connect(open_server) as direct:
        info = direct.info
        (folder / "settings.ini").write_text(POOLER.format(info=info, folder=folder))
        url = f"postgresql://{info.user}@/{info.dbname}?host={folder}&port=6432"
    with subprocess.Popen([PGBOUNCER, "settings.ini"], user=owner, cwd=folder) as pooler:
        try:
            while psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.NO_RESPONSE:
                assert pooler.poll() is None
                time.sleep(0.02)
            with psycopg.connect(url) as first, psycopg.connect(url) as second:
                first.execute("SELECT")
                second.execute("SELECT")
            yield url
        finally:
            pooler.kill()


@pytest.mark.parametrize("kind", ["odd_dsn", "pooled_dsn"])
def test_commands_and_the_viewer_work(request, tmp_path, kind):
    product = Product(request.getfixturevalue(kind), tmp_path)
    (tmp_path / "log.csv").write_text(LOG)
    with product.connection:
        for number in range(3):
            files = {
                f"{no}.sql": f"CREATE VIEW s.v{no} AS SELECT {number}, x FROM s.b;"
                for no in range(8)
            }
            folder = product.write({"code.sql": CODE, **files})
            product.run("load", folder, "--max-loss", 0)
        assert len(product.pairs()) == 9
        product.run("check", folder, "--source", "main")
        product.run("usage", "load", tmp_path / "log.csv")
        product.run("indicators", "columns")
        product.run("report")
        assert "main" in product.run("sources").stdout
        assert "eventTime" in product.run("export", "--format", "openlineage").stdout
        assert "2024-01-02" in product.run("sql", "SELECT timestamptz '2024-01-02 12:00'").stdout
        with product.viewer() as origin:
            for route in ("summary", "changes", "graph?node=s.b") * 3:
                with urlopen(f"{origin}api/{route}") as response:
                    assert json.load(response)


def test_functions_do_not_depend_on_the_callers_string_syntax(odd_dsn, tmp_path):
    product = Product(odd_dsn, tmp_path)
    with product.connection, psycopg.connect(odd_dsn) as analyst:
        product.load(CODE)
        query = "SELECT name FROM lineage.search('s.a net_sum')"
        assert analyst.execute(query).fetchall() == product.rows(query) == [("s.a.net_sum",)]
