-- One row per mapping that is listed, or that deletes some of the rows of one of these tables.
-- Its predicates are in the order of the code, each with the columns that it tests.
CREATE OR REPLACE FUNCTION lineage._document_loads(
    p_units integer[], p_mappings integer[], p_tables bigint[]
) RETURNS TABLE (
    unit_id integer, mapping_no integer, table_id bigint, "table" text, deletes boolean,
    routine text, file text, line integer, sql text, predicates json[]
)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    WITH wanted (unit_id, mapping_no) AS (
        SELECT * FROM unnest(p_units, p_mappings)
        UNION
        SELECT mapping.unit_id, mapping.no FROM lineage_store.mapping
        WHERE mapping.deletes AND mapping.target_id = ANY (p_tables) AND EXISTS (
            SELECT FROM lineage_store.mapping_filter
            WHERE (unit_id, mapping_no) = (mapping.unit_id, mapping.no)
        )
    )
    SELECT mapping.unit_id, mapping.no AS mapping_no, mapping.target_id AS table_id,
           coalesce(target.name, statement.routine) AS table, mapping.deletes, statement.routine,
           statement.file, statement.line, statement.sql,
           ARRAY(
               SELECT json_build_object(
                   'role', filter.role, 'expression', filter.expression, 'clause', filter.clause,
                   'file', filter.file, 'line', filter.line,
                   'columns', array_remove(array_agg(source.name ORDER BY source.name), NULL)
               )
               FROM lineage_store.filters_behind(mapping.unit_id, mapping.no) AS filter
               LEFT JOIN lineage_store.node AS source ON source.id = filter.source_id
               GROUP BY filter.file, filter.line, filter.role, filter.expression, filter.clause
               ORDER BY filter.file, filter.line, filter.role, filter.expression
           ) AS predicates
    FROM wanted
    JOIN lineage_store.mapping
        ON (mapping.unit_id, mapping.no) = (wanted.unit_id, wanted.mapping_no)
    LEFT JOIN lineage_store.node AS target ON target.id = mapping.target_id
    JOIN lineage_store.placed_statement AS statement ON statement.id = mapping.statement_id
    ORDER BY statement.file, statement.line, mapping.no
$$;
