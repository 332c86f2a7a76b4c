-- Empties one graph's closure. With p_is_closed false, queries walk that graph's edges instead.
CREATE OR REPLACE PROCEDURE lineage_store.clear_closure(p_graph integer, p_is_closed boolean)
LANGUAGE sql AS $$
    DELETE FROM lineage_store.closure_node WHERE graph_id = p_graph;
    DELETE FROM lineage_store.closure_dep WHERE graph_id = p_graph;
    DELETE FROM lineage_store.closure_depc WHERE graph_id = p_graph;
    UPDATE lineage_store.graph SET is_closed = p_is_closed, pointers = 0 WHERE id = p_graph;
$$;
