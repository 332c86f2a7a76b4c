-- One row per column that holds a measure of p_indicator's formulas: the signature with which it
-- answers by p_levels, or the obstacle. As in the paper (§4) a table may lack a whole dimension.
-- Beyond it, finer levels and other dimensions are summed away if the measure is additive.
CREATE OR REPLACE FUNCTION lineage_store.measure_offers(p_indicator text, p_levels text[])
RETURNS TABLE (
    measure text, column_name text, table_name text, signature_id integer, keys bigint,
    lacks text[], obstacle text, caveats text[]
) LANGUAGE sql STABLE AS $$
    WITH asked AS (SELECT * FROM lineage_store.level WHERE level.name = ANY (p_levels)),
    holders AS (
        SELECT held.*, profiled.table_name, profiled.is_number,
               indicator.aggregate = 'sum' AS is_additive
        FROM lineage_store.inherited_measure AS held
        JOIN lineage_store.indicator ON indicator.name = held.indicator
        LEFT JOIN lineage_store.profiled_column AS profiled ON profiled.name = held.column_name
        WHERE held.indicator IN (
            SELECT unnest(formula.measures) FROM lineage_store.formula
            WHERE formula.indicator = p_indicator
        )
    )
    SELECT holders.indicator, holders.column_name, holders.table_name, signature.id,
           signature.keys, missing.levels,
           CASE WHEN holders.table_name IS NULL THEN 'is not in the profile'
                WHEN NOT holders.is_number THEN 'is not a number'
                WHEN missing.stuck IS NOT NULL THEN missing.stuck
                WHEN fit.levels IS NULL THEN 'has no ' || array_to_string(p_levels, ' or ')
                WHEN signature.id IS NULL
                    THEN 'has no profiled keys by ' || array_to_string(fit.levels, ', ')
                WHEN NOT holders.is_additive AND (fit.is_finer OR NOT signature.is_unique)
                    THEN format('is finer than %s, and %s is not additive',
                                array_to_string(fit.levels, ', '), holders.indicator)
           END,
           array_remove(ARRAY[
               CASE WHEN (holders.cut_by <@ fit.own_columns) IS NOT TRUE THEN holders.caveat END,
               CASE WHEN missing.levels IS NOT NULL THEN format(
                   '%s has no %s, so its values are repeated',
                   holders.table_name, array_to_string(missing.levels, ' or ')
               ) END,
               CASE WHEN signature.loses_rows AND fit.is_rolled
                   THEN format('some rows of %s cannot be rolled up', holders.table_name) END,
               CASE WHEN NOT signature.is_unique
                   THEN fit.strays || ' has values that are no members, perhaps subtotals' END,
               fit.rivals
           ], NULL)
    FROM holders
    CROSS JOIN LATERAL (
        SELECT array_agg(level.name ORDER BY level.id) FILTER (WHERE level.name = asked.name)
                   AS levels,
               array_agg(placed.column_name)
                   FILTER (WHERE placed.is_own AND level.place >= asked.place) AS own_columns,
               bool_or(level.place < asked.place) AS is_finer,
               bool_or(level.name = asked.name AND NOT placed.is_own) AS is_rolled,
               min(placed.column_name) FILTER (
                   WHERE placed.is_own AND placed.has_strays
                     AND (level.place >= asked.place) IS NOT TRUE
               ) AS strays,
               string_agg(
                   placed.column_name || ' is taken for ' || level.name || ', but ' || placed.rival
                   || ' fits too', '; ' ORDER BY level.id
               ) FILTER (WHERE level.name = asked.name) AS rivals
        FROM lineage_store.table_level AS placed
        JOIN lineage_store.level ON level.name = placed.level
        LEFT JOIN asked ON asked.dimension = level.dimension
        WHERE placed.table_name = holders.table_name
    ) AS fit
    CROSS JOIN LATERAL (
        SELECT array_agg(asked.name ORDER BY asked.id) AS levels,
               min(CASE WHEN finest.place < asked.place THEN format(
                            'is by %s, and no roll-up to %s is known', finest.name, asked.name)
                        WHEN finest.place > asked.place THEN format(
                            'is by %s, which is coarser than %s', finest.name, asked.name)
                   END) AS stuck
        FROM asked
        LEFT JOIN LATERAL (
            SELECT level.name, level.place
            FROM lineage_store.table_level AS placed
            JOIN lineage_store.level ON level.name = placed.level
            WHERE placed.table_name = holders.table_name AND level.dimension = asked.dimension
            ORDER BY level.place LIMIT 1
        ) AS finest ON true
        WHERE asked.name <> ALL (coalesce(fit.levels, '{}'))
    ) AS missing
    LEFT JOIN lineage_store.signature
        ON (signature.table_name, signature.levels) = (holders.table_name, fit.levels)
$$;
