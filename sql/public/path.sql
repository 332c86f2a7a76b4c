-- One row per step of the strongest chain between two nodes.
CREATE OR REPLACE FUNCTION lineage.path(source text, target text)
RETURNS SETOF lineage.path_step LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_source lineage_store.node := lineage_store.find_node(source);
    v_target lineage_store.node := lineage_store.find_node(target);
    -- Between a table and a column, the chain is the strongest from or to any of its columns.
    v_of_columns boolean := 'column' IN (v_source.kind, v_target.kind);
    v_reached lineage_store.arrival[];
BEGIN
    IF v_target.kind = 'result' THEN
        RETURN QUERY SELECT * FROM lineage_store.path_to_result(v_source, v_target.name);
        RETURN;
    END IF;
    v_reached := lineage_store.strongest(ARRAY(
        SELECT (part.id, 1, 0, NULL)::lineage_store.arrival
        FROM lineage_store.parts_of(v_source.id) AS part
        WHERE v_of_columns OR part.kind = v_target.kind
            OR part.table_id = part.id AND v_target.kind <> 'schema'
    ), false, v_of_columns);
    RETURN QUERY
    WITH RECURSIVE reached AS MATERIALIZED (
        SELECT * FROM unnest(v_reached) WHERE from_id IS NOT NULL
    ),
    chain AS (
        (
            SELECT reached.*, 0 AS back
            FROM reached JOIN lineage_store.parts_of(v_target.id) AS part
                ON part.id = reached.node_id
            ORDER BY reached.weight DESC, reached.depth, part.name
            LIMIT 1
        )
        UNION ALL  -- A last step changes only for a larger weight, so these never form a cycle.
        SELECT reached.*, chain.back + 1 FROM chain JOIN reached ON reached.node_id = chain.from_id
    )
    SELECT (count(*) OVER () - chain.back)::integer, near.name::text, far.name::text, edge.weight,
           code.expression, code.file, code.line
    FROM chain
    JOIN lineage_store.node AS near ON near.id = chain.from_id
    JOIN lineage_store.node AS far ON far.id = chain.node_id
    JOIN LATERAL lineage_store.edges_at(near.id, false, false, v_of_columns) AS edge
        ON edge.far_id = far.id
    LEFT JOIN LATERAL (
        SELECT * FROM lineage_store.evidence(near.id, far.id, 'data') AS made
        ORDER BY made.weight DESC, made.file, made.line
        LIMIT 1
    ) AS code ON true
    ORDER BY 1;
END
$$;

COMMENT ON TYPE lineage.path_step IS 'A row of lineage.path.';
COMMENT ON FUNCTION lineage.path IS
    'Gives the strongest chain of data edges from source to target, which is the one with the '
    'largest product of weights. Each edge is a row of (step, source, target, weight, expression, '
    'file, line). If there is no chain, there are no rows.';
