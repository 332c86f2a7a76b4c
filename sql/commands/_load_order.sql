-- One row per routine, script or job whose own statements write a table or file, with its step in
-- the order that lineage implies. It comes after those that write what it or its callees read,
-- unless it writes that too, as with a log that all of them keep.
CREATE OR REPLACE FUNCTION lineage._load_order()
RETURNS TABLE (job text, step integer, cycle text) LANGUAGE sql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH RECURSIVE live AS MATERIALIZED (SELECT id FROM lineage_store.live_view),
    writing AS MATERIALIZED (
        SELECT DISTINCT access.actor_id, actor.name, access.object_id
        FROM lineage_store.access JOIN lineage_store.node AS actor ON actor.id = access.actor_id
        WHERE access.mode <> 'read'
    ),
    touch (actor_id, object_id, writes) AS (
        SELECT actor_id, object_id, mode <> 'read'
        FROM lineage_store.actor_accesses(ARRAY(SELECT DISTINCT actor_id FROM writing))
        UNION  -- Discarding rows already seen is what ends a cycle.
        -- A view is read through, and a materialized one is when it is refreshed.
        SELECT touch.actor_id, edge.source_id, false
        FROM touch
        JOIN lineage_store.node ON node.id = touch.object_id AND node.kind = 'view'
        JOIN lineage_store.table_edge AS edge ON edge.target_id = touch.object_id
        WHERE touch.writes OR touch.object_id IN (SELECT id FROM live)
    ),
    only_reading AS (
        SELECT actor_id, object_id FROM touch GROUP BY 1, 2 HAVING NOT bool_or(writes)
    ),
    need AS (
        SELECT array_agg(reader.name) AS needing, array_agg(writing.name) AS needed
        FROM only_reading
        JOIN writing USING (object_id)
        JOIN lineage_store.node AS reader ON reader.id = only_reading.actor_id
    )
    SELECT place.job, place.step, place.cycle
    FROM need, lineage_store.places_in_order(
        ARRAY(SELECT DISTINCT name FROM writing), need.needing, need.needed
    ) AS place
$$;
