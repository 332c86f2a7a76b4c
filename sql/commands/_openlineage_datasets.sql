-- One row per table, view, report or file, with its columns. With p_spell, also the statement that
-- defines or first uses it, which shows the letter case of its names.
CREATE OR REPLACE FUNCTION lineage._openlineage_datasets(p_spell boolean)
RETURNS TABLE (dataset jsonb)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH fields AS (
        SELECT parent, jsonb_agg(
            jsonb_build_object('name', name, 'data_type', data_type, 'description', description)
            ORDER BY position, line, name
        ) AS listed
        FROM lineage.objects WHERE kind = 'column'
        GROUP BY parent
    )
    SELECT jsonb_build_object(
        'name', node.name, 'kind', node.kind, 'source', source.name,
        'fields', coalesce(fields.listed, '[]'),
        'definition', CASE WHEN p_spell THEN (
            SELECT sql FROM lineage_store.statement
            WHERE unit_id = unit.id AND file = node.file AND line <= node.line
            ORDER BY line DESC, strpos(lower(sql), split_part(node.name, '.', -1)) = 0, id
            LIMIT 1
        ) END
    )
    FROM lineage_store.node
    LEFT JOIN fields ON fields.parent = node.name
    LEFT JOIN lineage_store.unit ON unit.id = (
        SELECT unit_id FROM lineage_store.declaration WHERE node_id = node.id
        ORDER BY file IS DISTINCT FROM node.file OR line <> node.line, precedence DESC, unit_id
        LIMIT 1
    )
    LEFT JOIN lineage_store.source ON source.id = unit.source_id
    WHERE node.kind IN ('table', 'view', 'report', 'file')
    ORDER BY node.name
$$;
