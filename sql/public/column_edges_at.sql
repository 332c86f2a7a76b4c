-- One row per column edge as it stood after a load.
CREATE OR REPLACE FUNCTION lineage.column_edges_at(load_id bigint)
RETURNS TABLE (source text, target text, weight double precision) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM lineage_store.load WHERE load.id = load_id) THEN
        RAISE undefined_object USING MESSAGE = format('no load %s; see lineage.loads', load_id);
    END IF;
    RETURN QUERY
    SELECT source_node.name::text, target_node.name::text, edge.weight
    FROM lineage_store.column_edge AS edge
    JOIN lineage_store.node AS source_node ON source_node.id = edge.source_id
    JOIN lineage_store.node AS target_node ON target_node.id = edge.target_id
    WHERE edge.since_load <= load_id
    UNION ALL
    SELECT past.source::text, past.target::text, past.weight
    FROM lineage_store.past_edge AS past
    WHERE past.since_load <= load_id AND past.until_load > load_id;
END
$$;

COMMENT ON FUNCTION lineage.column_edges_at IS
    'The source, target and weight of lineage.column_edges as they stood after that load.';
