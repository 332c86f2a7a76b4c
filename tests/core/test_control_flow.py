"""What tests add to the graph, and what they leave as it was. `tests/cases` has the answers."""

import pytest

from fuzzing import analysed, problems_in, write

TABLES = """
CREATE TABLE switch (is_on boolean, level int);
CREATE TABLE sale (kind text, amount int);
CREATE TABLE staged (kind text, amount int);
CREATE TABLE online (amount int);
"""


def procedure(body, name="load"):
    return f"""CREATE PROCEDURE {name}() LANGUAGE plpgsql AS $$
    DECLARE v int; q text; s switch; r record;
    BEGIN SELECT * INTO s FROM switch; {body} END $$;"""


def repeated(pattern, times):
    return "\n".join(pattern.format(n=n) for n in range(times))


INSERT = "INSERT INTO online VALUES (v);"
SHAPES = {
    "early returns": ("", f"IF s.level = {{n}} THEN RETURN; END IF; {INSERT}", ""),
    "a row of choices": ("", f"IF s.level = {{n}} THEN v := {{n}}; END IF; {INSERT}", ""),
    "one long choice": (
        "IF s.is_on THEN",
        "ELSIF s.level = {n} THEN v := {n};",
        f"END IF; {INSERT}",
    ),
    "a field of a record": (
        "",
        "IF s.is_on THEN s.level := s.level + {n}; END IF;",
        "INSERT INTO online VALUES (s.level);",
    ),
    "exits": ("LOOP", f"EXIT WHEN s.level = {{n}}; v := {{n}}; {INSERT}", f"END LOOP; {INSERT}"),
    "skipped turns": ("LOOP", f"CONTINUE WHEN s.level = {{n}}; {INSERT}", "END LOOP;"),
    "rollbacks": ("", f"{INSERT} IF s.level = {{n}} THEN ROLLBACK; END IF;", ""),
}


@pytest.mark.parametrize(("start", "part", "end"), SHAPES.values(), ids=SHAPES)
def test_the_stored_graph_grows_in_step_with_the_code(tmp_path, start, part, end):
    def size(times):
        write(tmp_path, {"a.sql": TABLES + procedure(f"{start} {repeated(part, times)} {end}")})
        _, rows = analysed(tmp_path, ["a.sql"], "postgres")
        assert problems_in(rows) == []
        return sum(rows[table].count("\n") for table in ("mapping", "flow", "filter"))

    small, middle, large = size(50), size(100), size(150)
    assert 0 < large - middle <= 1.05 * (middle - small)


def test_fields_stay_apart_however_many_tests_assign_them(product):
    def fields(n):
        added = f"(SELECT x{n} FROM more)" if n in (1, 2, 79, 80) else n
        field, test = ("a", "on_a") if n % 2 else ("b", "on_b")
        return f"IF r.{test} THEN r.{field} := r.{field} + {added}; END IF;"

    product.load(
        f"""DO $$ DECLARE r record; BEGIN
            SELECT a, b, on_a, on_b INTO r FROM source;
            {" ".join(map(fields, range(1, 81)))}
            INSERT INTO target (a, b) VALUES (r.a, r.b);
        END $$;""",
        dialect="postgres",
    )
    sources = {
        "a": ("source.a", "source.on_a", "more.x1", "more.x79"),
        "b": ("source.b", "source.on_b", "more.x2", "more.x80"),
    }
    assert product.pairs() == {
        (f"public.{each}", f"public.target.{name}") for name in sources for each in sources[name]
    }


def test_a_test_that_picks_a_value_is_a_condition_shown_at_its_own_line(product):
    body = f"\nIF s.level > 1 THEN v := 1; ELSE v := 2; END IF;\n{INSERT}"
    product.load({"tables.sql": TABLES, "load.sql": procedure(body)}, dialect="postgres")
    assert product.rows("SELECT source, role, kind, via FROM lineage.transformations") == [
        ("public.switch.level", "condition", "derived", "s.level > 1")
    ]


def test_a_guard_changes_no_class_condition_or_read_of_its_statements(product, other_product):
    loads = """INSERT INTO staged SELECT kind, amount FROM sale WHERE kind = 'shop';
    INSERT INTO online SELECT sum(amount) FROM staged WHERE kind = 'web';"""
    checked = "CREATE TEMP TABLE levels AS SELECT level FROM switch GROUP BY 1;"
    guarded = f"{checked} IF EXISTS (SELECT FROM levels WHERE level > 1) THEN {loads} END IF;"
    product.load({"a.sql": TABLES + procedure(guarded)}, dialect="postgres")
    other_product.load({"a.sql": TABLES + procedure(f"{checked} {loads}")}, dialect="postgres")

    added = product.pairs("filter_columns") - other_product.pairs("filter_columns")
    assert added == {("public.switch.level", f"public.{name}") for name in ("staged", "online")}
    for query in (
        "SELECT target, class FROM lineage.mapping_classes",
        "SELECT source, target, condition FROM lineage.conditions",
        "SELECT source, target FROM lineage.reads WHERE target IS NOT NULL",
        "SELECT source, target FROM lineage.subgraph('sale.amount', semantic => true)",
    ):
        assert sorted(product.rows(query)) == sorted(other_product.rows(query)) != []
    assert ("public.staged.amount", "public.online.amount") not in product.rows(query)


def test_a_test_around_a_call_reaches_the_callee_and_goes_with_its_file(product):
    files = {"tables.sql": TABLES, "fill.sql": procedure(INSERT, "fill")}
    calls = [("CALL fill();", set())]
    calls += [("IF s.is_on THEN CALL fill(); END IF;", {("public.switch.is_on", "public.online")})]
    for body, filters in (*calls, calls[0]):
        product.load(files | {"load.sql": procedure(body)}, dialect="postgres")
        assert product.pairs("filter_columns") == filters


def test_a_status_does_not_join_the_log_of_jobs_to_the_loads(product):
    code = """CREATE TABLE job (id int);
    CREATE TABLE log (job_id int);
    CREATE FUNCTION step(job_id int) RETURNS int LANGUAGE plpgsql AS $$
    BEGIN
      INSERT INTO log VALUES (job_id);
      IF NOT (SELECT is_on FROM switch) THEN RETURN 1; END IF;
      RETURN 0;
    END $$;"""
    body = "SELECT id INTO v FROM job; v := step(v); IF v > 0 THEN RETURN; END IF;"
    load = procedure(f"{body} INSERT INTO online SELECT amount FROM sale;")
    product.load({"a.sql": TABLES + code + load}, dialect="postgres")
    assert product.pairs("filter_columns") == {("public.switch.is_on", "public.online")}
