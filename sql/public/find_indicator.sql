-- One row per way to answer "this indicator by these levels", the best first.
CREATE OR REPLACE FUNCTION lineage.find_indicator(
    indicator text, levels text[], max_solutions integer DEFAULT 20
) RETURNS TABLE (
    rank integer, formula text, tables text[], joinability double precision, rows bigint,
    caveats text[], query text
) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    v_name text := lower(btrim(indicator));
    v_levels text[];
BEGIN
    IF NOT EXISTS (SELECT FROM lineage_store.indicator) THEN
        RAISE WARNING 'no model is loaded; run: dwlineage indicators load FILE';
        RETURN;
    END IF;
    IF NOT EXISTS (SELECT FROM lineage_store.indicator AS known WHERE known.name = v_name) THEN
        RAISE undefined_object USING MESSAGE = format(
            'no indicator %s; lineage.indicators has %s', indicator,
            array_to_string(ARRAY(
                SELECT known.name FROM lineage_store.indicator AS known
                ORDER BY left(known.name, 2) <> left(v_name, 2), known.name LIMIT 10
            ), ', ')
        );
    END IF;
    v_levels := lineage_store.asked_levels(levels);
    IF NOT EXISTS (SELECT FROM lineage_store.warehouse) THEN
        RAISE WARNING 'there is no profile; run: dwlineage indicators profile --warehouse URL';
        RETURN;
    END IF;
    RETURN QUERY
    WITH best AS MATERIALIZED (
        SELECT row_number() OVER (
                   ORDER BY found.joinability = 0, found.caveats <> '{}', found.joinability DESC,
                            found.keys DESC, cardinality(found.tables), found.formula_no,
                            found.tables
               )::integer AS place,
               found.*
        FROM lineage_store.solutions(v_name, v_levels) AS found
        ORDER BY 1 LIMIT max_solutions
    )
    SELECT best.place, derived.text, best.tables, best.joinability,
           round(best.joinability * best.keys)::bigint, best.caveats,
           lineage_store.solution_query(derived, best.columns, v_levels)
    FROM best
    JOIN lineage_store.formula AS derived
        ON (derived.indicator, derived.no) = (v_name, best.formula_no)
    ORDER BY best.place;
    IF NOT FOUND AND max_solutions IS DISTINCT FROM 0 THEN
        RAISE WARNING '%', lineage_store.why_unanswered(v_name, v_levels);
    END IF;
END
$$;

COMMENT ON FUNCTION lineage.find_indicator IS
    E'Lists the formulas and sets of tables that can give an indicator by some levels, such as '
    '''{geo.country}''. joinability is the estimated share of the smallest table''s keys that '
    'the other tables have too. rows is the estimated size of the result, and query is the SQL '
    'to run on the warehouse.\n\n'
    'Solutions without caveats come first, then the more joinable ones, then the larger ones. If '
    'there is no solution, it gives no rows, and a warning says what is missing.';
