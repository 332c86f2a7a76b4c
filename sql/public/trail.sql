-- One row per edge on the way from a node, breadth first, with the evidence for it.
CREATE OR REPLACE FUNCTION lineage.trail(
    node text, direction text DEFAULT 'upstream', max_depth integer DEFAULT NULL
)
RETURNS TABLE (
    depth integer, source text, target text, kind text, weight double precision,
    expression text, via text, file text, line integer
) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_start lineage_store.node := lineage_store.find_node(node);
    v_upstream boolean := direction = 'upstream';
    v_graph integer := CASE v_start.kind WHEN 'column' THEN 1 WHEN 'schema' THEN 5 ELSE 3 END;
    v_ids bigint[] := ARRAY[v_start.id];
    v_seen bigint[] := v_ids;
    v_depth integer := 0;
BEGIN
    IF (direction IN ('upstream', 'downstream')) IS NOT TRUE THEN
        RAISE invalid_parameter_value
        USING MESSAGE = format('no direction %L; choose upstream or downstream', direction);
    END IF;
    -- Each node is expanded once, which is what ends a cycle.
    WHILE v_ids <> '{}' AND (v_depth < max_depth) IS NOT FALSE LOOP
        v_depth := v_depth + 1;
        RETURN QUERY
        SELECT v_depth, step.*
        FROM lineage_store.steps_from(v_ids, v_upstream, v_graph) AS step
        ORDER BY step.target, step.file, step.line, step.source, step.kind;
        v_ids := ARRAY(
            SELECT edge.source_id FROM lineage_store.graph_edge AS edge
            WHERE v_upstream AND edge.graph_id = v_graph AND edge.target_id = ANY (v_ids)
            UNION
            SELECT edge.target_id FROM lineage_store.graph_edge AS edge
            WHERE NOT v_upstream AND edge.graph_id = v_graph AND edge.source_id = ANY (v_ids)
            EXCEPT
            SELECT unnest(v_seen)
        );
        v_seen := v_seen || v_ids;
    END LOOP;
END
$$;

COMMENT ON FUNCTION lineage.trail IS
    'The steps upstream or downstream of node, up to max_depth away. For a column they are its '
    'transformations; for a table or schema, its data and filter edges.';
