-- One row per target and column on the way to it, the nearest first, up to a number of rows.
-- The target itself is at distance 1. A first source is one that nothing else feeds.
CREATE OR REPLACE FUNCTION lineage._document_ways(p_targets bigint[], p_most integer)
RETURNS TABLE (
    target_id bigint, distance integer, column_id bigint, name text, table_id bigint,
    is_first_source boolean
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT target.id AS target_id, way.distance, way.id AS column_id, way.name,
           coalesce(way.table_id, way.id) AS table_id,
           way.distance > 1
               AND NOT EXISTS (SELECT FROM lineage_store.column_edge WHERE target_id = way.id)
               AS is_first_source
    FROM unnest(p_targets) AS target (id)
    CROSS JOIN LATERAL (
        WITH RECURSIVE ring (distance, ids, seen) AS (
            SELECT 1, ARRAY[target.id], ARRAY[target.id]
            UNION ALL  -- A column joins one ring only, which is what ends a cycle.
            SELECT ring.distance + 1, further.ids, ring.seen || further.ids
            FROM ring
            CROSS JOIN LATERAL (
                SELECT array_agg(unseen.id) AS ids
                FROM (
                    SELECT source_id FROM lineage_store.column_edge WHERE target_id = ANY (ring.ids)
                    UNION
                    SELECT source_id FROM lineage_store.result_sources(target.id)
                    WHERE ring.distance = 1 AND source_id IS NOT NULL
                      AND lineage_store.results_of(target.id) <> '{}'
                    EXCEPT
                    SELECT unnest(ring.seen)
                ) AS unseen (id)
            ) AS further
            WHERE further.ids IS NOT NULL
        )
        SELECT ring.distance, node.id, node.name, node.table_id
        FROM ring JOIN lineage_store.node ON node.id = ANY (ring.ids)
        ORDER BY ring.distance, node.name
    ) AS way
    LIMIT p_most
$$;
