-- Builds the large tables' indexes if they are missing. Building them after the first load has
-- filled the tables is several times faster than keeping them up, and it blocks no reader.
CREATE OR REPLACE PROCEDURE lineage_store.ensure_indexes()
LANGUAGE plpgsql SET maintenance_work_mem = '256MB' AS $$
DECLARE
    v_index record;
BEGIN
    FOR v_index IN
        SELECT listed.table_name || '_by_' || listed.purpose AS name, listed.*
        FROM (VALUES
            ('statement', 'unit', '', '(unit_id)'),
            ('statement', 'id', 'UNIQUE', '(id)'),
            ('statement', 'file', '', '(file)'),
            ('statement', 'routine', '', '(routine)'),
            ('declaration', 'unit', '', '(unit_id)'),
            ('declaration', 'node', '', '(node_id)'),
            ('mapping', 'statement', '', '(statement_id)'),
            ('expression', 'no', 'UNIQUE', '(unit_id, no)'),
            ('flow', 'unit', '', '(unit_id)'),
            ('flow', 'local', '', '(source_id) WHERE source_id < 0'),
            ('filter', 'unit', '', '(unit_id)'),
            ('filter', 'local', '', '(source_id) WHERE source_id < 0'),
            ('call_link', 'unit', '', '(unit_id)'),
            ('read', 'unit', '', '(unit_id)'),
            ('read', 'source', '', '(source_id)'),
            ('read', 'target', '', '(target_id)'),
            ('read', 'statement', '', '(statement_id)'),
            ('call', 'unit', '', '(unit_id)'),
            ('call', 'caller', '', '(caller_id)'),
            ('call', 'callee', '', '(callee_id)'),
            ('access', 'unit', '', '(unit_id)'),
            ('access', 'actor', '', '(actor_id)'),
            ('access', 'object', '', '(object_id)'),
            ('node', 'id', 'UNIQUE', '(id)'),
            ('node', 'name', 'UNIQUE', '(name, kind)'),
            ('node', 'parent', '', '(parent_id)'),
            ('node', 'table', '', '(table_id)'),
            ('transformation', 'mapping', '', '(unit_id, mapping_no)'),
            ('transformation', 'source', '', '(source_id)'),
            ('transformation', 'target', '', '(target_id)'),
            ('mapping_filter', 'unit', '', '(unit_id)'),
            ('mapping_filter', 'source', '', '(source_id)'),
            ('mapping_filter', 'target', '', '(target_id)'),
            ('local_feed', 'unit', '', '(unit_id)'),
            ('local_feed', 'local', '', '(local_id)'),
            ('local_feed', 'target', '', '(target_id)'),
            ('column_edge', 'source', '', '(source_id)'),
            ('column_edge', 'target', 'UNIQUE', '(target_id, source_id)'),
            ('column_edge', 'load', '', '(since_load)'),
            ('table_edge', 'source', '', '(source_id)'),
            ('table_edge', 'target', 'UNIQUE', '(target_id, source_id, kind)'),
            ('closure_node', 'node', 'UNIQUE', '(node_id, graph_id)'),
            ('closure_node', 'dep', '', '(dep_id)'),
            ('closure_node', 'depc', '', '(depc_id)'),
            ('closure_dep', 'dep', '', '(dep_id)'),
            ('closure_dep', 'node', '', '(node_id)'),
            ('closure_depc', 'dep', '', 'USING gin (dep_ids) WITH (gin_pending_list_limit = 262144)')
        ) AS listed (table_name, purpose, uniqueness, definition)
    LOOP
        IF to_regclass('lineage_store.' || v_index.name) IS NULL THEN
            EXECUTE format(
                'CREATE %s INDEX %I ON lineage_store.%I %s',
                v_index.uniqueness, v_index.name, v_index.table_name, v_index.definition
            );
        END IF;
    END LOOP;
    -- Entries that wait in the inverted index's list would be scanned by every query.
    PERFORM pg_catalog.gin_clean_pending_list('lineage_store.closure_depc_by_dep');
END
$$;
