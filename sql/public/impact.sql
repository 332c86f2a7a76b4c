-- One row per statement, column or table that a change to an object affects (paper §4.5).
CREATE OR REPLACE FUNCTION lineage.impact(node text)
RETURNS TABLE (
    name text, kind text, effect text, weight double precision, depth integer,
    file text, line integer
) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_node lineage_store.node := lineage_store.find_node(node);
    v_parts bigint[] := ARRAY(SELECT part.id FROM lineage_store.parts_of(v_node.id) AS part);
    v_values lineage_store.arrival[];
    v_rows lineage_store.arrival[];
BEGIN
    v_values := lineage_store.strongest(ARRAY(
        SELECT (id, 1, 0, NULL)::lineage_store.arrival FROM unnest(v_parts) AS id
        UNION ALL  -- A file has no columns, so its edges are not among theirs.
        SELECT (way.target_id, way.weight, 1, way.source_id)::lineage_store.arrival
        FROM lineage_store.transformation AS way
        WHERE v_node.kind = 'file' AND way.source_id = v_node.id
    ), false, true);
    v_rows := lineage_store.strongest(ARRAY(
        SELECT (filter.target_id, lineage_store.weight_product(near.weight, filter.weight),
                near.depth + 1, near.node_id)::lineage_store.arrival
        FROM unnest(v_values) AS near
        JOIN lineage_store.mapping_filter AS filter ON filter.source_id = near.node_id
        UNION ALL  -- A table also decides the rows of the tables that it fills.
        SELECT (edge.target_id, edge.weight, 1, edge.source_id)::lineage_store.arrival
        FROM lineage_store.table_edge AS edge
        WHERE v_node.kind <> 'column' AND edge.source_id = ANY (v_parts) AND edge.kind = 'data'
    ), true, false);

    RETURN QUERY
    SELECT coalesce(written.name, statement.routine, statement.file)::text, 'statement', 'fails',
           1::double precision, 1, statement.file, statement.line
    FROM lineage_store.users_of(v_node, v_parts) AS used
    JOIN lineage_store.placed_statement AS statement ON statement.id = used.statement_id
    LEFT JOIN lineage_store.node AS written ON written.id = used.target_id
    ORDER BY 6, 7;

    RETURN QUERY
    SELECT far.name::text, far.kind, reached.effect, reached.weight, reached.depth,
           code.file, code.line
    FROM (
        SELECT *, 'values' AS effect FROM unnest(v_values)
        UNION ALL
        SELECT *, 'rows' FROM unnest(v_rows)
    ) AS reached
    JOIN lineage_store.node AS far ON far.id = reached.node_id
    LEFT JOIN LATERAL (
        SELECT made.file, made.line
        FROM unnest(
            CASE reached.effect WHEN 'rows' THEN '{filter,data}' ELSE '{data}' END::text[]
        ) AS edge (kind)
        CROSS JOIN LATERAL
            lineage_store.evidence(reached.from_id, reached.node_id, edge.kind) AS made
        ORDER BY edge.kind DESC, made.weight DESC, made.file, made.line
        LIMIT 1
    ) AS code ON true
    WHERE reached.node_id NOT IN (SELECT unnest(v_parts))
    ORDER BY 3 DESC, 4 DESC, 5, 1;

    IF EXISTS (SELECT FROM lineage_store.shape_touch) THEN
        RETURN QUERY
        SELECT counts.user_name, 'user', 'reads', max(reached.weight), min(reached.depth) + 1,
               NULL::text, NULL::integer
        FROM unnest(v_values || v_rows) AS reached
        JOIN lineage_store.shape_touch AS touch USING (node_id)
        JOIN lineage_store.heeded_count AS counts USING (shape_id)
        WHERE touch.mode = 'read'
        GROUP BY counts.user_name
        ORDER BY 4 DESC, 5, 1;
    END IF;
END
$$;

COMMENT ON FUNCTION lineage.impact IS
    E'Lists what a change to node, or to anything inside it, would affect. effect is one of '
    'these:\n\n'
    '- fails: a statement names it. name is the table that the statement writes, or else its '
    'routine or file.\n'
    '- values: this column is computed from it.\n'
    '- rows: it decides which rows this table has.\n'
    '- reads: this user''s logged queries read something that is affected.\n\n'
    'weight is the product of the weights along the strongest path from node. depth is the '
    'length of that path, and file and line are those of its last step.';
