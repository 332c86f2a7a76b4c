"""The rows of a control table are followed through refreshes, and across sources."""

from dwlineage.load.loader import Loader
from dwlineage.load.project_file import read_project
from dwlineage.records import Flags
from dwlineage.scan.kept_rows import MAX_KEPT_ROWS

CODE = {
    "code.sql": """
        CREATE TABLE s.job (source text, target text, note text);
        CREATE PROCEDURE s.run() LANGUAGE plpgsql AS $$ DECLARE r record; BEGIN
            FOR r IN SELECT * FROM s.job LOOP
                EXECUTE format('INSERT INTO s.%I (v) SELECT v FROM s.%I', r.target, r.source);
            END LOOP;
        END $$;
    """
}


def rows(*pairs):
    lines = "".join(f"{source}\t{target}\tprivate\n" for source, target in pairs)
    return {"rows.sql": f"COPY s.job (source, target, note) FROM stdin;\n{lines}\\.\n"}


def test_a_changed_row_moves_its_edge_and_only_the_cells_in_use_are_kept(product):
    product.load(CODE | rows("ab", "cd"), dialect="postgres")
    assert product.pairs() == {("s.a.v", "s.b.v"), ("s.c.v", "s.d.v")}
    product.load(CODE | rows("ab", "ce"), dialect="postgres")
    assert product.pairs() == {("s.a.v", "s.b.v"), ("s.c.v", "s.e.v")}
    [(kept,)] = product.rows("SELECT control_rows::text FROM lineage_store.source")
    assert '"e"' in kept
    assert "private" not in kept


def test_rows_may_come_later_from_another_source(product):
    product.load(CODE, source="code", dialect="postgres")
    assert (product.pairs(), len(product.problems())) == (set(), 1)
    product.load(rows("ab"), source="data", dialect="postgres")
    assert (product.pairs(), product.problems()) == ({("s.a.v", "s.b.v")}, [])


def test_rows_are_read_in_the_encoding_that_their_file_is_given(product):
    project = '[[sources.main.files]]\nmatch = "rows.sql"\nencoding = "cp1250"\n'
    folder = product.write(CODE | {"dwlineage.toml": project})
    (folder / "rows.sql").write_text(rows("ač")["rows.sql"], "cp1250")
    Loader(product.connection).load_project(read_project(folder, Flags(dialect="postgres")))
    assert product.pairs() == {("s.a.v", "s.č.v")}


def test_too_many_rows_are_reported(product):
    product.load(CODE | rows(*["ab"] * (MAX_KEPT_ROWS + 1)), dialect="postgres")
    [(error,)] = product.rows("SELECT error FROM lineage.problems")
    assert f"the rows of job are not at hand: there are more than {MAX_KEPT_ROWS}" in error
