-- One row per step of each load of these columns, in the order of computing.
CREATE OR REPLACE FUNCTION lineage._document_steps(p_columns bigint[])
RETURNS TABLE (
    column_id bigint, unit_id integer, mapping_no integer, updates boolean, name text,
    expression text, kind text, file text, line integer
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT node.id AS column_id, loader.unit_id, step.mapping_no, step.updates,
           step.name, step.expression, step.kind, step.file, step.line
    FROM lineage_store.node
    CROSS JOIN LATERAL lineage._derivation_steps(node.name) AS step
    JOIN lineage_store.statement AS loader ON loader.id = step.load_statement_id
    WHERE node.id = ANY (p_columns) AND step.target = node.name
    ORDER BY node.id, step.step
$$;
