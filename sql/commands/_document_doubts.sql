-- One row per target and reason to doubt what is upstream of it.
CREATE OR REPLACE FUNCTION lineage._document_doubts(p_columns bigint[])
RETURNS TABLE (column_id bigint, name text, reason text, file text, line integer, cure text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT node.id AS column_id, doubt.name, doubt.reason, doubt.file, doubt.line, doubt.cure
    FROM lineage_store.node
    CROSS JOIN LATERAL lineage._doubts_about(ARRAY[node.name::text], 'upstream') AS doubt
    WHERE node.id = ANY (p_columns)
$$;
