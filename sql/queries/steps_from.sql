-- One row per edge into (upstream) or out of these nodes, with the code that makes it.
CREATE OR REPLACE FUNCTION lineage_store.steps_from(
    p_nodes bigint[], p_upstream boolean, p_graph integer
) RETURNS TABLE (
    source text, target text, kind text, weight double precision,
    expression text, via text, file text, line integer
) LANGUAGE sql STABLE AS $$
    WITH chosen AS (
        SELECT ARRAY(SELECT name FROM lineage_store.node WHERE id = ANY (p_nodes)) AS names
    )
    SELECT DISTINCT way.source, way.target, way.kind, way.weight,
                    way.expression, way.via, way.file, way.line
    FROM chosen, LATERAL (
        SELECT * FROM lineage.transformations WHERE p_upstream AND target = ANY (chosen.names)
        UNION ALL
        SELECT * FROM lineage.transformations WHERE NOT p_upstream AND source = ANY (chosen.names)
    ) AS way
    WHERE p_graph = 1 AND way.source IS DISTINCT FROM way.target
    UNION ALL
    SELECT source.name, target.name, edge.kind, edge.weight, NULL, NULL, place.file, place.line
    FROM (
        SELECT source_id, target_id, kind, weight FROM lineage_store.table_edge WHERE p_graph = 3
        UNION ALL
        SELECT source_id, target_id, kind, weight FROM lineage_store.schema_edge WHERE p_graph = 5
    ) AS edge
    JOIN lineage_store.node AS source ON source.id = edge.source_id
    JOIN lineage_store.node AS target ON target.id = edge.target_id
    LEFT JOIN LATERAL (
        SELECT statement.file, statement.line
        FROM (
            SELECT way.unit_id, way.mapping_no, way.source_id
            FROM lineage_store.node AS written
            JOIN lineage_store.transformation AS way ON way.target_id = written.id
            WHERE edge.kind = 'data' AND written.table_id = edge.target_id
            UNION ALL
            SELECT filter.unit_id, filter.mapping_no, filter.source_id
            FROM lineage_store.mapping_filter AS filter
            WHERE edge.kind = 'filter' AND filter.target_id = edge.target_id
        ) AS used
        JOIN lineage_store.node AS read
            ON read.id = used.source_id AND read.table_id = edge.source_id
        JOIN lineage_store.mapping
            ON (mapping.unit_id, mapping.no) = (used.unit_id, used.mapping_no)
        JOIN lineage_store.statement ON statement.id = mapping.statement_id
        ORDER BY statement.file, statement.line
        LIMIT 1
    ) AS place ON true
    WHERE p_upstream AND edge.target_id = ANY (p_nodes)
       OR NOT p_upstream AND edge.source_id = ANY (p_nodes)
$$;
