-- R3 (paper §4.1): the edges into these tables' columns, rolled up to data edges between tables.
-- A file has no columns, so its edges exist at this level only. Rounding keeps the mean from
-- depending on the order of the rows.
CREATE OR REPLACE FUNCTION lineage_store.rule_r3_tables(p_tables bigint[])
RETURNS TABLE (source_id bigint, target_id bigint, weight double precision)
LANGUAGE sql STABLE AS $$
    SELECT pair.source_table, pair.target_table, avg(pair.weight::numeric(14, 12))::double precision
    FROM (
        SELECT source.table_id AS source_table, target.table_id AS target_table, max(way.weight) AS weight
        FROM unnest(p_tables) AS chosen (id)
        JOIN lineage_store.node AS target ON target.table_id = chosen.id
        JOIN lineage_store.transformation AS way ON way.target_id = target.id
        JOIN lineage_store.node AS source ON source.id = way.source_id
        WHERE source.table_id <> target.table_id
        GROUP BY source.table_id, target.table_id, way.source_id, way.target_id
    ) AS pair
    GROUP BY pair.source_table, pair.target_table
$$;
