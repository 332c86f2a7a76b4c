-- One row per edge of a subgraph and piece of code that makes it.
CREATE OR REPLACE FUNCTION lineage.trail(
    node text, direction text DEFAULT 'upstream', graph text DEFAULT 'lineage',
    max_depth integer DEFAULT NULL, min_weight double precision DEFAULT 0,
    hide text[] DEFAULT '{}', hide_kinds text[] DEFAULT '{}', semantic boolean DEFAULT false
) RETURNS TABLE (
    depth integer, source text, target text, kind text, weight double precision,
    expression text, via text, conditions text, file text, line integer,
    read_file text, read_line integer
) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_start lineage_store.node := lineage_store.find_node(node);
BEGIN
    PERFORM lineage_store.check_choice('direction', direction, 'upstream', 'downstream');
    IF direction = 'upstream' AND v_start.kind IN ('result', 'routine') THEN
        RETURN QUERY
        SELECT * FROM lineage_store.result_trail(
            v_start, graph, max_depth, min_weight, hide, hide_kinds, semantic
        );
        RETURN;
    END IF;
    RETURN QUERY
    WITH edge AS MATERIALIZED (
        SELECT * FROM lineage_store.subgraph_edges(
            v_start, direction, graph, max_depth, min_weight, hide, hide_kinds, semantic
        )
    ),
    reached (node_id, depth) AS (
        SELECT near.id, min(near.depth)
        FROM (
            SELECT v_start.id, 0
            UNION ALL
            SELECT CASE direction WHEN 'upstream' THEN edge.source_id ELSE edge.target_id END,
                   edge.depth
            FROM edge
        ) AS near (id, depth)
        GROUP BY near.id
    ),
    -- A constant or a file is no node of the column graph, but it explains a column.
    ends AS (
        SELECT DISTINCT way.source_id, way.target_id, 'data', 0::double precision, reached.depth + 1
        FROM reached
        CROSS JOIN LATERAL (
            SELECT *, source_id AS far_id FROM lineage_store.transformation
            WHERE direction = 'upstream' AND target_id = reached.node_id
            UNION ALL
            SELECT *, target_id FROM lineage_store.transformation
            WHERE direction = 'downstream' AND source_id = reached.node_id
        ) AS way
        LEFT JOIN lineage_store.node AS far ON far.id = way.far_id
        WHERE v_start.kind = 'column' AND (reached.depth < max_depth) IS NOT FALSE
          AND way.weight >= coalesce(min_weight, 0)
          AND (far.id IS NULL OR far.kind = 'file' AND ('file' = ANY (hide_kinds)) IS NOT TRUE)
    )
    SELECT DISTINCT step.depth,
           (SELECT name::text FROM lineage_store.node AS near WHERE near.id = step.source_id),
           (SELECT name::text FROM lineage_store.node AS near WHERE near.id = step.target_id),
           coalesce(code.kind, step.kind), coalesce(code.weight, step.weight),
           code.expression, code.via,
           (
               SELECT string_agg(
                   lineage_store.condition_text(test, tested.name, holder.name), ' AND '
                   ORDER BY tested.name
               )
               FROM lineage_store.source_conditions(code.way) AS test
               JOIN lineage_store.node AS tested ON tested.id = test.column_id
               JOIN lineage_store.node AS holder ON holder.id = tested.table_id
           ),
           code.file, code.line, reader.file, reader.line
    FROM (SELECT * FROM edge UNION ALL SELECT * FROM ends) AS step
    LEFT JOIN LATERAL lineage_store.evidence(step.source_id, step.target_id, step.kind) AS code
        ON true
    LEFT JOIN lineage_store.placed_statement AS reader ON reader.id = (code.way).read_by
    ORDER BY 1, 3, 9, 10, 2, 4;
END
$$;

COMMENT ON FUNCTION lineage.trail IS
    E'Lists the edges upstream or downstream of node, with the code behind each. Its arguments '
    'are those of lineage.subgraph, but it goes in one direction only. An edge between columns '
    'has a row for each of its rows in lineage.transformations, and an edge between tables has '
    'one for each statement. Upstream of a column, it also lists the constants and files that '
    'fill the column.\n\n'
    'If the source was first read into a variable or temporary table, read_file and read_line '
    'say where.';
