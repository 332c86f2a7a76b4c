-- One row per step of each load of a column, in the order of computing.
--
-- This is lineage.derivation load by load, with more about each step. A load is one mapping that
-- writes the column, which is the target; its own assignment has is_last, and updates marks a load
-- that changes rows in place. kind is copy, formula, rows (those that a count counts) or test (a
-- filter, or what chooses among assignments). A step that two loads share is listed under both.
-- mapping_no tells apart the loads of one statement, such as the arms of a UNION.
CREATE OR REPLACE FUNCTION lineage._derivation_steps(node text)
RETURNS TABLE (
    step integer, name text, expression text, file text, line integer, kind text, routine text,
    statement_id bigint, target text, load integer, load_statement_id bigint, updates boolean,
    is_last boolean, mapping_no integer
) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET jit = off
-- Each step is found by a key, whatever the planner expects of a recursion.
SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
AS $$
DECLARE
    v_node lineage_store.node := lineage_store.find_node(node);
    v_written bigint[] := v_node.id || ARRAY(
        SELECT part.id FROM lineage_store.node AS part
        WHERE part.parent_id = v_node.id AND part.kind IN ('column', 'result')
    );
BEGIN
    RETURN QUERY
    WITH found AS (
        -- A value with fields is assigned once for each, by the same code.
        SELECT DISTINCT ON (load, behind.unit_id, shown.line, behind.name, shown.text)
               dense_rank() OVER (
                   ORDER BY written.name, behind.updates, loader.file, loader.line,
                            loader.id, behind.mapping_no
               ) AS load,
               behind.*, written.name::text AS target, shown.text,
               coalesce(statement.file, unit.path) AS file, shown.line + unit.shift AS line,
               statement.routine,
               behind.unit_id = loader.unit_id
                   AND (statement.routine <> loader.routine) IS NOT TRUE AS is_own
        FROM unnest(v_written) AS wanted (id)
        CROSS JOIN LATERAL (
            SELECT part.id, part.name FROM lineage_store.node AS part WHERE part.id = wanted.id
            OFFSET 0  -- As a join, it could be planned as a scan of all nodes in their order.
        ) AS written
        CROSS JOIN LATERAL lineage_store.steps_behind(written.id) AS behind
        JOIN lineage_store.expression AS shown
            ON (shown.unit_id, shown.no) = (behind.unit_id, behind.expression_no)
        JOIN lineage_store.unit ON unit.id = behind.unit_id
        -- A test or a declaration may be a fragment, which is not listed as a statement.
        LEFT JOIN lineage_store.statement ON statement.id = behind.statement_id
        CROSS JOIN LATERAL (
            SELECT * FROM lineage_store.placed_statement WHERE id = behind.load_statement_id OFFSET 0
        ) AS loader
        ORDER BY load, behind.unit_id, shown.line, behind.name, shown.text, behind.no
    )
    SELECT row_number() OVER (
               ORDER BY found.load, found.is_last, found.is_own, found.file, found.unit_id,
                        found.no, found.expression_no
           )::integer,
           coalesce(found.name, found.target), found.text, found.file, found.line, found.kind,
           found.routine, found.statement_id, found.target, found.load::integer,
           found.load_statement_id, found.updates, found.is_last, found.mapping_no
    FROM found
    ORDER BY 1;
END
$$;
