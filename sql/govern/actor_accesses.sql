-- One row per access by one of these routines or scripts, or by anything that it calls.
CREATE OR REPLACE FUNCTION lineage_store.actor_accesses(p_actors bigint[])
RETURNS TABLE (actor_id bigint, object_id bigint, mode text, statement_id bigint)
LANGUAGE sql STABLE ROWS 10000 AS $$
    WITH RECURSIVE reached (actor_id, callee_id) AS (
        SELECT id, id FROM unnest(p_actors) AS id
        UNION  -- Discarding pairs already seen is what ends a cycle.
        SELECT reached.actor_id, call.callee_id
        FROM reached JOIN lineage_store.call ON call.caller_id = reached.callee_id
    )
    SELECT reached.actor_id, access.object_id, access.mode, access.statement_id
    FROM reached JOIN lineage_store.access ON access.actor_id = reached.callee_id
$$;
