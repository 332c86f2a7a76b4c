-- R2 (paper §4.1): one filter edge from each table that decides the rows of one of these tables.
-- Per mapping the weight is the mean of the largest Wf and the largest Wt (our reading); parallel
-- edges merge as in R1.
CREATE OR REPLACE FUNCTION lineage_store.rule_r2(p_tables bigint[])
RETURNS TABLE (source_id bigint, target_id bigint, weight double precision)
LANGUAGE sql STABLE AS $$
    WITH largest_wt AS (
        SELECT way.unit_id, way.mapping_no, max(way.weight) AS weight
        FROM unnest(p_tables) AS chosen (id)
        JOIN lineage_store.node AS target ON target.table_id = chosen.id
        JOIN lineage_store.transformation AS way ON way.target_id = target.id
        GROUP BY way.unit_id, way.mapping_no
    )
    SELECT source.table_id, filter.target_id,
           max((filter.weight + CASE WHEN mapping.deletes THEN 1 ELSE coalesce(largest_wt.weight, 0) END) / 2)
    FROM unnest(p_tables) AS chosen (id)
    JOIN lineage_store.mapping_filter AS filter ON filter.target_id = chosen.id
    JOIN lineage_store.node AS source ON source.id = filter.source_id
    JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (filter.unit_id, filter.mapping_no)
    LEFT JOIN largest_wt ON (largest_wt.unit_id, largest_wt.mapping_no) = (mapping.unit_id, mapping.no)
    WHERE source.table_id <> filter.target_id
    GROUP BY source.table_id, filter.target_id
$$;
