-- Empties one graph's closure.
CREATE OR REPLACE PROCEDURE lineage_store.clear_closure(p_graph integer)
LANGUAGE sql AS $$
    DELETE FROM lineage_store.closure_node WHERE graph_id = p_graph;
    DELETE FROM lineage_store.closure_dep WHERE graph_id = p_graph;
    DELETE FROM lineage_store.closure_depc WHERE graph_id = p_graph;
    UPDATE lineage_store.graph SET pointers = 0, exceeded_budget = NULL, exceeding_edges = NULL
    WHERE id = p_graph;
$$;
