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
    E'Lists the edges around node. The other arguments narrow them:\n\n'
    '- direction is upstream, downstream or both.\n'
    '- graph is lineage, for data edges only, or impact, which adds filter edges. The impact of '
    'a column goes on through the tables that it filters.\n'
    '- max_depth is the most steps to follow. Hidden nodes do not count as steps.\n'
    '- min_weight leaves out the edges that are lighter.\n'
    '- hide takes names or LIKE patterns, and hide_kinds takes kinds of object. These objects '
    'are left out with all that they hold, and a path through them becomes one edge.\n'
    '- semantic leaves out the column edges that the code''s tests on constants rule out.';
