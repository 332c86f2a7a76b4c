-- Applies the rules to what these units stored or took away, and to nothing else.
-- With p_afresh the closures are built anew. Each phase's end is reported at level DEBUG.
CREATE OR REPLACE PROCEDURE lineage_store.publish(p_units integer[], p_load integer, p_afresh boolean)
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan SET jit = off SET work_mem = '128MB'
SET default_statistics_target = 10 SET random_page_cost = 1.1
AS $$
DECLARE
    v_is_bulk boolean := p_afresh OR cardinality(p_units) * 10 > (SELECT count(*) FROM lineage_store.unit);
    v_units integer[];
    v_tables bigint[];
    v_changed_columns bigint[];
    v_changed_tables bigint[];
BEGIN
    p_afresh := p_afresh OR NOT EXISTS (SELECT FROM lineage_store.node)
        OR cardinality(p_units) >= (SELECT count(*) FROM lineage_store.unit);
    IF v_is_bulk THEN
        ANALYZE lineage_store.declaration, lineage_store.mapping, lineage_store.expression,
                lineage_store.flow, lineage_store.filter, lineage_store.call_link;
    END IF;
    DELETE FROM lineage_store.local_step WHERE unit_id = ANY (p_units);
    INSERT INTO lineage_store.local_step SELECT * FROM lineage_store.local_steps(p_units);
    CALL lineage_store.mark_stale(p_units);
    ANALYZE pg_temp.stale;
    CALL lineage_store.publish_nodes();
    RAISE DEBUG 'dwlineage: objects';

    IF v_is_bulk THEN
        ANALYZE lineage_store.node, lineage_store.local_step;
    END IF;
    v_units := ARRAY(SELECT unnest(p_units) UNION SELECT unnest(lineage_store.units_fed_by_locals()));
    CALL lineage_store.bypass_locals(v_units);
    RAISE DEBUG 'dwlineage: weights and locals';

    IF v_is_bulk THEN
        ANALYZE lineage_store.transformation, lineage_store.mapping_filter;
    END IF;
    v_tables := ARRAY(
        SELECT id FROM pg_temp.stale WHERE what = 'table'
        UNION
        SELECT target_id FROM lineage_store.mapping WHERE unit_id = ANY (v_units) AND target_id > 0
    );
    v_changed_columns := lineage_store.publish_column_edges(v_tables, p_load);
    v_changed_tables := lineage_store.publish_table_edges(v_tables);
    DELETE FROM lineage_store.node
    WHERE node.id IN (
        SELECT stale.id FROM pg_temp.stale
        WHERE stale.what = 'node'
          AND NOT EXISTS (SELECT FROM lineage_store.declaration WHERE declaration.node_id = stale.id)
    );
    DROP TABLE pg_temp.stale;
    RAISE DEBUG 'dwlineage: rules R1 to R3';

    IF v_is_bulk THEN
        ANALYZE lineage_store.column_edge, lineage_store.table_edge;
    END IF;
    CALL lineage_store.publish_closures(v_changed_columns, v_changed_tables, p_afresh);
    RAISE DEBUG 'dwlineage: closure';

    CALL lineage_store.ensure_indexes();
    IF v_is_bulk THEN
        ANALYZE lineage_store.closure_node, lineage_store.closure_dep, lineage_store.closure_depc,
                lineage_store.statement, lineage_store.read, lineage_store.call, lineage_store.access,
                lineage_store.local_feed, lineage_store.schema_edge, lineage_store.graph;
    END IF;
    RAISE DEBUG 'dwlineage: indexes';
END
$$;
