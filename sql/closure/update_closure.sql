-- The pointer-encoded closure of paper §4.2, for the nodes at or below p_changed (NULL: for all).
--
-- Dep is a node's set of direct sources, named by a hash so that equal sets are stored once. DepC
-- is the set of all Dep sets upstream. Departing from the paper, cycles are condensed, not cut and
-- restored; and DepC is an array under an inverted index rather than a row per pointer.
CREATE OR REPLACE PROCEDURE lineage_store.update_closure(p_graph integer, p_changed bigint[])
LANGUAGE plpgsql AS $$
DECLARE
    v_depc_ids bigint[];
BEGIN
    CALL lineage_store.list_deps(p_graph, p_changed);
    v_depc_ids := lineage_store.condense_deps(p_graph, p_changed IS NOT NULL);
    IF lineage_store.build_levels(p_graph) THEN
        INSERT INTO lineage_store.closure_dep (dep_id, node_id, graph_id)
        SELECT dep.dep_id, unnest(dep.source_ids), p_graph FROM pg_temp.dep;
        INSERT INTO lineage_store.closure_node (node_id, dep_id, depc_id, graph_id)
        SELECT unnest(dep.node_ids), dep.dep_id, v_depc_ids[dep.vertex], p_graph FROM pg_temp.dep;
    ELSE
        CALL lineage_store.clear_closure(p_graph);
        UPDATE lineage_store.graph
        SET exceeded_budget = lineage_store.closure_budget(),
            exceeding_edges = lineage_store.edge_count(p_graph)
        WHERE id = p_graph;
    END IF;
    DROP TABLE pg_temp.dep, pg_temp.component;
END
$$;
