-- The query for a formula whose measures are in p_columns. Each table is brought to one row per key
-- before the join, so that no row is counted twice.
CREATE OR REPLACE FUNCTION lineage_store.solution_query(
    p_formula lineage_store.formula, p_columns text[], p_levels text[]
) RETURNS text LANGUAGE sql STABLE AS $$
    WITH asked AS (
        SELECT level.name, level.place, 'key' || level.place AS key,
               -- The dimension is named only where the level's own name would stand twice.
               CASE WHEN short = p_formula.indicator OR count(*) OVER (PARTITION BY short) > 1
                    THEN replace(level.name, '.', '_') ELSE short END AS title
        FROM unnest(p_levels) WITH ORDINALITY AS level (name, place)
        CROSS JOIN split_part(level.name, '.', 2) AS short
    ),
    measures AS (
        SELECT part.place, profiled.table_name,
               -- What is not additive has one row per key, whose sum is itself.
               format('sum(fact.%s::numeric) AS measure%s', profiled.sql_name, part.place) AS total
        FROM unnest(p_columns) WITH ORDINALITY AS part (column_name, place)
        JOIN lineage_store.profiled_column AS profiled ON profiled.name = part.column_name
    ),
    sources AS (
        SELECT profiled.name, keyed.keys,
               row_number() OVER (ORDER BY keyed.levels DESC, profiled.name) AS no,
               format(
                   E'    SELECT %s,\n           %s\n    FROM %s AS fact%s\n    GROUP BY %s',
                   keyed.selected,
                   (SELECT string_agg(total, E',\n           ' ORDER BY place) FROM measures
                    WHERE measures.table_name = profiled.name),
                   profiled.sql_name,
                   (SELECT string_agg(E'\n    ' || step.text, '' ORDER BY placed.level, step.no)
                    FROM lineage_store.table_level AS placed
                    CROSS JOIN unnest(placed.joins) WITH ORDINALITY AS step (text, no)
                    WHERE placed.table_name = profiled.name AND placed.level = ANY (p_levels)),
                   (SELECT string_agg((2 * no - 1)::text, ', ')
                    FROM generate_series(1, keyed.levels) AS no)
               ) AS body
        FROM lineage_store.profiled_table AS profiled
        CROSS JOIN LATERAL (
            SELECT count(*) AS levels, string_agg(asked.key, ', ' ORDER BY asked.place) AS keys,
                   string_agg(
                       format(E'%s AS %s,\n           min(%s) AS label%s',
                              placed.key_sql, asked.key, placed.label_sql, asked.place),
                       E',\n           ' ORDER BY asked.place
                   ) AS selected
            FROM asked JOIN lineage_store.table_level AS placed ON placed.level = asked.name
            WHERE placed.table_name = profiled.name
        ) AS keyed
        WHERE profiled.name IN (SELECT table_name FROM measures)
    )
    SELECT format(
        E'WITH %s\nSELECT %s,\n       %s AS %I\nFROM t1%s\nWHERE %s\nORDER BY %s',
        (SELECT string_agg(format(E't%s AS (\n%s\n)', no, body), ', ' ORDER BY no) FROM sources),
        string_agg(format('t1.label%s AS %I', asked.place, asked.title), ', ' ORDER BY asked.place),
        format(p_formula.template, VARIADIC ARRAY(
            SELECT format('t%s.measure%s', sources.no, measures.place)
            FROM measures JOIN sources ON sources.name = measures.table_name
            ORDER BY measures.place
        )),
        p_formula.indicator,
        (SELECT string_agg(format(E'\nJOIN t%s USING (%s)', no, keys), '' ORDER BY no)
         FROM sources WHERE no > 1),
        string_agg(format('t1.%s IS NOT NULL', asked.key), ' AND ' ORDER BY asked.place),
        string_agg('t1.' || asked.key, ', ' ORDER BY asked.place)
    )
    FROM asked
$$;
