-- One row per listed mapping and step of a predicate that tests something computed, such as a row
-- number or a variable. The predicates of the temporary tables that the mapping reads count too.
CREATE OR REPLACE FUNCTION lineage._document_tests(p_units integer[], p_mappings integer[])
RETURNS TABLE (
    unit_id integer, mapping_no integer, is_last boolean, name text, expression text, file text,
    line integer
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE behind (unit_id, mapping_no, own_unit_id, own_no) AS (
        SELECT *, unit_id, no FROM unnest(p_units, p_mappings) AS it (unit_id, no)
        UNION  -- Discarding rows already seen is what ends a cycle.
        SELECT behind.unit_id, behind.mapping_no, writer.unit_id, writer.no
        FROM behind
        JOIN lineage_store.filter
            ON (filter.unit_id, filter.mapping_no) = (behind.own_unit_id, behind.own_no)
        JOIN lineage_store.mapping AS writer ON writer.target_id = filter.source_id
        WHERE lineage_store.is_local(filter.source_id) AND filter.role <> 'control'
    ),
    tested AS MATERIALIZED (
        SELECT behind.unit_id, behind.mapping_no, mapping.target_id, mapping.statement_id,
               mapping.no
        FROM behind
        JOIN lineage_store.mapping
            ON (mapping.unit_id, mapping.no) = (behind.own_unit_id, behind.own_no)
    ),
    step AS MATERIALIZED (
        SELECT target.id AS target_id, step.*
        FROM (SELECT DISTINCT target_id FROM tested) AS target (id)
        CROSS JOIN LATERAL lineage_store.steps_behind(target.id) AS step
        WHERE CASE WHEN step.is_last THEN step.name = 'filter' ELSE step.kind <> 'copy' END
    )
    SELECT DISTINCT tested.unit_id, tested.mapping_no, step.is_last, step.name,
           shown.text AS expression, coalesce(statement.file, unit.path) AS file,
           shown.line + unit.shift AS line
    FROM tested
    JOIN step ON (step.target_id, step.load_statement_id, step.mapping_no)
               = (tested.target_id, tested.statement_id, tested.no)
    JOIN lineage_store.expression AS shown
        ON (shown.unit_id, shown.no) = (step.unit_id, step.expression_no)
    JOIN lineage_store.unit ON unit.id = step.unit_id
    LEFT JOIN lineage_store.statement ON statement.id = step.statement_id
    ORDER BY file, line, name, expression
$$;
