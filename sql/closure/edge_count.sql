-- How many edges a graph has.
CREATE OR REPLACE FUNCTION lineage_store.edge_count(p_graph integer)
RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM lineage_store.graph_edge AS edge WHERE edge.graph_id = p_graph
$$;
