-- R3 (paper §4.1): the edges of R1 in pg_temp.pair, rolled up to data edges between tables.
CREATE OR REPLACE FUNCTION lineage_store.rule_r3_tables()
RETURNS TABLE (source_id bigint, target_id bigint, weight double precision)
LANGUAGE sql STABLE AS $$
    SELECT pair.source_table, pair.target_table,
           avg(lineage_store.exact_weight(pair.weight))::double precision / 1e12
    FROM pg_temp.pair
    WHERE pair.source_table <> pair.target_table
    GROUP BY pair.source_table, pair.target_table
$$;
