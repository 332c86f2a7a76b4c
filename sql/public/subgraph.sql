-- One row per edge around a node, narrowed by Algorithms 2 and 3 (paper §4.3, §4.4).
CREATE OR REPLACE FUNCTION lineage.subgraph(
    node text, direction text DEFAULT 'both', graph text DEFAULT 'lineage',
    max_depth integer DEFAULT NULL, min_weight double precision DEFAULT 0,
    hide text[] DEFAULT '{}', hide_kinds text[] DEFAULT '{}', semantic boolean DEFAULT false
) RETURNS TABLE (source text, target text, kind text, weight double precision, depth integer)
LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_start lineage_store.node := lineage_store.find_node(node);
BEGIN
    RETURN QUERY
    SELECT (SELECT name::text FROM lineage_store.node AS near WHERE near.id = edge.source_id),
           (SELECT name::text FROM lineage_store.node AS near WHERE near.id = edge.target_id),
           edge.kind, edge.weight, edge.depth
    FROM lineage_store.subgraph_edges(
        v_start, direction, graph, max_depth, min_weight, hide, hide_kinds, semantic
    ) AS edge
    ORDER BY 5, 1, 2, 3;
END
$$;

COMMENT ON FUNCTION lineage.subgraph IS
    'The edges upstream or downstream of node, or both, to max_depth shown nodes away and of at '
    'least min_weight. graph is lineage or impact; a column''s impact goes on through the tables '
    'that it filters. hide takes names or LIKE patterns, and hide_kinds kinds of object: what they '
    'hold is hidden too, and a path through it becomes one edge. semantic leaves out the column '
    'edges that tests on constants rule out.';
