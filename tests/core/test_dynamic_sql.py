"""Dynamic SQL that hundreds of branches add to."""

import pytest

from dwlineage.resolve import repeats
from fuzzing import analysed, problems_in, write


def procedure(branches, around="{}"):
    appends = "".join(
        f"IF n > {n} THEN query := query || ' AND c{n} = 1'; kept := kept + (SELECT k{n} FROM k);"
        " END IF;\n"
        for n in range(branches)
    )
    return f"""
        CREATE PROCEDURE p(n int) LANGUAGE plpgsql AS $$
        DECLARE query text := 'INSERT INTO b (id) SELECT id FROM a WHERE true'; kept int := 0;
        BEGIN {around.format(appends)} EXECUTE query;
        INSERT INTO total (sum) VALUES (kept); END $$;
    """


@pytest.mark.parametrize("around", ["{}", "WHILE n > 0 LOOP {} END LOOP;"])
def test_every_optional_part_is_read(product, around):
    product.load({"p.sql": procedure(200, around)})
    assert product.problems() == []
    assert product.pairs() == {
        ("public.a.id", "public.b.id"),
        *((f"public.k.k{n}", "public.total.sum") for n in range(200)),
    }
    filters = product.rows("SELECT source FROM lineage.filter_columns WHERE target = 'public.b'")
    assert {source for (source,) in filters} == {f"public.a.c{n}" for n in range(200)}


def test_each_further_branch_costs_the_same_number_of_rows(tmp_path):
    counts = []
    for branches in (50, 100, 150):
        write(tmp_path, {"p.sql": procedure(branches)})
        _, rows = analysed(tmp_path, ["p.sql"], "postgres")
        assert problems_in(rows) == []
        counts.append(rows["flow"].count("\n"))
    assert counts[2] - counts[1] == counts[1] - counts[0]


def test_past_the_limit_of_repeats_each_text_is_still_read_once(product, monkeypatch):
    monkeypatch.setattr(repeats, "MAX_REPEATS", 5)
    lines = "".join(
        f"IF @p = {n} SET @sql = 'INSERT INTO t{n} (a) SELECT b FROM s{n}'; EXEC(@sql);\n"
        for n in range(8)
    )
    head = "CREATE PROCEDURE p @p int AS BEGIN DECLARE @sql nvarchar(max);\n"
    product.load({"p.sql": f"{head}{lines}END"}, dialect="tsql")
    assert product.pairs() == {(f"dbo.s{n}.b", f"dbo.t{n}.a") for n in range(8)}
    # The first four statements repeat 0, 1, 2 and 3 texts.
    reason = "the dynamic SQL is built in too many ways; only some are read"
    assert product.problems() == [("p.sql", line, "partial", reason) for line in range(6, 10)]
