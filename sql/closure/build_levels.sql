-- Algorithm 1, a level at a time: a component's DepC is its own Dep sets and its parents' DepC.
-- Gives false, leaving the work undone, if the next level could exceed the budget.
CREATE OR REPLACE FUNCTION lineage_store.build_levels(p_graph integer)
RETURNS boolean LANGUAGE plpgsql VOLATILE
SET plan_cache_mode = force_generic_plan
-- DepC grows as this runs, so its statistics would mislead.
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
SET enable_bitmapscan = off SET enable_hashagg = off
AS $$
DECLARE
    v_budget bigint := lineage_store.closure_budget();
    v_pointers bigint := (SELECT pointers FROM lineage_store.graph WHERE id = p_graph);
    v_largest bigint := v_pointers;  -- No DepC is larger.
    v_level record;
BEGIN
    FOR v_level IN
        SELECT component.level, sum(cardinality(component.dep_ids)) AS own,
               coalesce(sum(cardinality(component.parent_ids)), 0) AS parents
        FROM pg_temp.component
        GROUP BY component.level
        ORDER BY component.level
    LOOP
        -- The rough bound mostly spares looking up each parent's size.
        IF v_pointers + v_level.own + v_level.parents * v_largest > v_budget THEN
            IF v_pointers + v_level.own + (
                SELECT coalesce(sum(parent.size), 0)
                FROM pg_temp.component
                JOIN lineage_store.closure_depc AS parent
                    ON parent.depc_id = ANY (component.parent_ids)
                WHERE component.level = v_level.level
            ) > v_budget THEN
                RETURN false;
            END IF;
        END IF;

        WITH closed AS MATERIALIZED (
            SELECT component.depc_id, component.dep_ids || CASE
                WHEN cardinality(component.parent_ids) = 1 THEN (
                    SELECT parent.dep_ids FROM lineage_store.closure_depc AS parent
                    WHERE parent.depc_id = component.parent_ids[1]
                )
                WHEN cardinality(component.parent_ids) > 1 THEN ARRAY(
                    SELECT DISTINCT unnest(parent.dep_ids) FROM lineage_store.closure_depc AS parent
                    WHERE parent.depc_id = ANY (component.parent_ids)
                )
            END AS dep_ids
            FROM pg_temp.component
            WHERE component.level = v_level.level
        ),
        stored AS (
            INSERT INTO lineage_store.closure_depc (depc_id, graph_id, size, dep_ids)
            SELECT closed.depc_id, p_graph, cardinality(closed.dep_ids), closed.dep_ids FROM closed
            RETURNING size
        )
        SELECT v_pointers + sum(stored.size), greatest(v_largest, max(stored.size))
        INTO v_pointers, v_largest
        FROM stored;
    END LOOP;
    UPDATE lineage_store.graph SET pointers = v_pointers WHERE id = p_graph;
    RETURN true;
END
$$;
