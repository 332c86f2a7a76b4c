-- One row per source of these columns in each mapping.
CREATE OR REPLACE FUNCTION lineage._document_sources(p_columns bigint[])
RETURNS TABLE (column_id bigint, unit_id integer, mapping_no integer, name text, guessed boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT way.target_id AS column_id, way.unit_id, way.mapping_no, source.name,
           bool_and(way.guessed) AS guessed
    FROM (
        SELECT target_id, unit_id, mapping_no, source_id, guessed FROM lineage_store.transformation
        WHERE target_id = ANY (p_columns)
        UNION ALL
        SELECT last.target_id, last.unit_id, last.mapping_no, known.source_id, false
        FROM lineage_store.node AS result
        JOIN lineage_store.derivation_step AS last ON last.target_id = result.id
        CROSS JOIN LATERAL lineage_store.result_sources(result.id) AS known
        WHERE result.id = ANY (p_columns) AND result.kind = 'result'
          AND known.statement_id = last.statement_id
    ) AS way
    JOIN lineage_store.node AS source ON source.id = way.source_id
    GROUP BY way.target_id, way.unit_id, way.mapping_no, source.name
    ORDER BY source.name
$$;
