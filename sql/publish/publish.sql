-- Applies the rules to what these units stored or took away, and to nothing else.
-- With p_afresh the closures are built anew. Each phase's end is reported at level DEBUG.
CREATE OR REPLACE PROCEDURE lineage_store.publish(
    p_units integer[], p_load integer, p_afresh boolean
) LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan SET jit = off SET work_mem = '128MB'
SET default_statistics_target = 10 SET random_page_cost = 1.1
AS $$
DECLARE
    v_is_all boolean := NOT EXISTS (SELECT FROM lineage_store.unit WHERE id <> ALL (p_units));
    v_units integer[] := p_units;
    v_withdrawn bigint[];
    v_tables bigint[];
    v_changed_columns bigint[];
    v_changed_tables bigint[];
BEGIN
    UPDATE lineage_store.source SET totals = NULL;
    CALL lineage_store.refresh_statistics(
        'declaration', 'mapping', 'expression', 'flow', 'filter', 'call_link'
    );
    DELETE FROM lineage_store.local_step WHERE unit_id = ANY (p_units);
    INSERT INTO lineage_store.local_step SELECT * FROM lineage_store.local_steps(p_units);
    CALL lineage_store.ensure_indexes('local_step');
    -- What is stale leads to the other units that are affected, if there are any.
    CALL lineage_store.mark_stale(CASE WHEN v_is_all THEN '{}' ELSE p_units END);
    ANALYZE pg_temp.stale;
    v_withdrawn := ARRAY(SELECT id FROM pg_temp.stale WHERE what = 'node');
    CALL lineage_store.publish_nodes(p_units, v_withdrawn);
    CALL lineage_store.refresh_statistics('node', 'local_step');
    RAISE DEBUG 'dwlineage: objects';

    IF NOT v_is_all THEN
        v_units := ARRAY(
            SELECT unnest(p_units)
            UNION
            SELECT unnest(lineage_store.units_fed_by_locals(array_agg(id), array_agg(routine_id)))
            FROM pg_temp.stale WHERE what = 'local'
        );
    END IF;
    CALL lineage_store.bypass_locals(v_units);
    CALL lineage_store.refresh_statistics('transformation', 'mapping_filter');
    RAISE DEBUG 'dwlineage: weights and locals';

    v_tables := ARRAY(
        SELECT id FROM pg_temp.stale WHERE what = 'table'
        UNION
        SELECT target_id FROM lineage_store.mapping
        WHERE unit_id = ANY (v_units) AND lineage_store.is_lasting(target_id)
    );
    SELECT edges.changed_columns, edges.changed_tables INTO v_changed_columns, v_changed_tables
    FROM lineage_store.publish_edges(v_tables, p_load) AS edges;
    -- Last, since the edges that went with these nodes needed their names and parents.
    DELETE FROM lineage_store.node
    WHERE node.id IN (
        SELECT stale.id FROM pg_temp.stale
        WHERE stale.what = 'node'
          AND NOT EXISTS (SELECT FROM lineage_store.declaration WHERE node_id = stale.id)
    );
    DROP TABLE pg_temp.stale;
    CALL lineage_store.refresh_statistics('column_edge', 'past_edge', 'schema_edge');
    RAISE DEBUG 'dwlineage: rules R1 to R3';

    CALL lineage_store.publish_closures(v_changed_columns, v_changed_tables, p_afresh);
    RAISE DEBUG 'dwlineage: closure';

    CALL lineage_store.ensure_indexes();
    CALL lineage_store.refresh_statistics(
        'closure_node', 'closure_dep', 'closure_depc', 'graph', 'unit', 'statement', 'read', 'call',
        'access', 'local_feed'
    );
    RAISE DEBUG 'dwlineage: indexes';

    CALL lineage_store.publish_doubts();
    CALL lineage_store.publish_logic(p_load);
    RAISE DEBUG 'dwlineage: doubts and changes';

    CALL lineage_store.publish_problems(p_load);
    CALL lineage_store.publish_shapes();
    CALL lineage_store.publish_schedule();
    RAISE DEBUG 'dwlineage: usage and schedule';
END
$$;
