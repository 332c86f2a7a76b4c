-- Algorithm 1, a level at a time: a component's DepC is its own Dep sets and its parents' DepC.
-- Gives false, leaving the work undone, if the next level could exceed the budget.
CREATE OR REPLACE FUNCTION lineage_store.build_levels(p_graph integer)
RETURNS boolean LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan
-- DepC grows as this runs, so its statistics would mislead.
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET enable_bitmapscan = off
AS $$
DECLARE
    v_budget bigint := (SELECT coalesce(max(closure_budget), 0) FROM lineage.settings);
    v_pointers bigint := (SELECT pointers FROM lineage_store.graph WHERE id = p_graph);
    v_added bigint;
BEGIN
    FOR v_level IN 0 .. (SELECT coalesce(max(level), -1) FROM pg_temp.component) LOOP
        SELECT sum(cardinality(component.dep_ids) + coalesce((
                   SELECT sum(parent.size) FROM lineage_store.closure_depc AS parent
                   WHERE parent.depc_id = ANY (component.parent_ids)
               ), 0))
        INTO v_added
        FROM pg_temp.component
        WHERE component.level = v_level;
        IF v_pointers + v_added > v_budget THEN
            RETURN false;
        END IF;

        WITH closed AS MATERIALIZED (
            SELECT component.depc_id,
                   CASE WHEN component.parent_ids = '{}' THEN component.dep_ids ELSE component.dep_ids || (
                       SELECT array_agg(DISTINCT inherited.dep_id)
                       FROM (
                           SELECT unnest(parent.dep_ids) FROM lineage_store.closure_depc AS parent
                           WHERE parent.depc_id = ANY (component.parent_ids)
                       ) AS inherited (dep_id)
                   ) END AS dep_ids
            FROM pg_temp.component
            WHERE component.level = v_level
        ),
        stored AS (
            INSERT INTO lineage_store.closure_depc (depc_id, graph_id, size, dep_ids)
            SELECT closed.depc_id, p_graph, cardinality(closed.dep_ids), closed.dep_ids FROM closed
            RETURNING size
        )
        SELECT v_pointers + sum(stored.size) INTO v_pointers FROM stored;
    END LOOP;
    UPDATE lineage_store.graph SET pointers = v_pointers WHERE id = p_graph;
    RETURN true;
END
$$;
