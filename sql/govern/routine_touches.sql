-- One row per table or column that a call of one of these routines touches.
-- A read only feeds if the routine writes that table, or one with an edge from it, and gives none
-- of its data to the caller. A file that it writes leaves the warehouse, so that counts as a use.
CREATE OR REPLACE FUNCTION lineage_store.routine_touches(p_routines bigint[])
RETURNS TABLE (routine_id bigint, node_id bigint, mode text, only_feeds boolean)
LANGUAGE sql STABLE AS $$
    WITH RECURSIVE access AS MATERIALIZED (
        SELECT * FROM lineage_store.actor_accesses(p_routines)
    ),
    given (actor_id, node_id) AS (
        SELECT routine_id, local_id FROM lineage_store.routine_result
        WHERE routine_id = ANY (p_routines)
        UNION  -- Discarding pairs already seen is what ends a cycle.
        SELECT given.actor_id, step.source_id
        FROM given JOIN lineage_store.local_step AS step ON step.target_id = given.node_id
        WHERE step.inward IS NOT TRUE
    ),
    feeding (actor_id, table_id) AS (
        (
            SELECT actor_id, object_id FROM access WHERE mode <> 'read'
            UNION
            SELECT access.actor_id, edge.source_id
            FROM access JOIN lineage_store.table_edge AS edge ON edge.target_id = access.object_id
            WHERE access.mode <> 'read'
        )
        EXCEPT
        SELECT given.actor_id, node.table_id
        FROM given JOIN lineage_store.node ON node.id = given.node_id
    ),
    touched (actor_id, node_id, mode) AS (
        SELECT actor_id, object_id, mode FROM access
        UNION
        SELECT access.actor_id, read.source_id, 'read'
        FROM access JOIN lineage_store.read USING (statement_id)
    )
    SELECT touched.actor_id, touched.node_id,
           CASE WHEN node.kind = 'file' THEN 'read' ELSE touched.mode END,
           feeding.table_id IS NOT NULL AND (node.kind <> 'file' OR touched.mode = 'read')
    FROM touched
    JOIN lineage_store.node ON node.id = touched.node_id
    LEFT JOIN feeding ON (feeding.actor_id, feeding.table_id) = (touched.actor_id, node.table_id)
$$;
