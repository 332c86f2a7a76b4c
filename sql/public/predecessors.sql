-- One row per node upstream of a node (paper §4.2).
CREATE OR REPLACE FUNCTION lineage.predecessors(node text, graph text DEFAULT 'lineage')
RETURNS TABLE (name text, kind text) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_ids bigint[] := lineage_store.related(node, graph, true);
BEGIN
    RETURN QUERY
    SELECT reached.name::text, reached.kind FROM lineage_store.node AS reached
    WHERE reached.id = ANY (v_ids);
END
$$;

COMMENT ON FUNCTION lineage.predecessors IS
    'Lists everything upstream of node, at any distance. It gives columns for a column, and '
    'tables for a table. With the graph lineage it follows only data edges, and with impact it '
    'follows filter edges too.';
