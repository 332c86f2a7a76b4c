-- One row per column, table or schema, with LLD and LID (paper §4.5).
CREATE OR REPLACE VIEW lineage.scores AS
SELECT node.name::text AS name,
       (coalesce(sums.data_in, 0) / nullif(sums.data_both, 0))::double precision AS lld,
       (coalesce(sums.all_in, 0) / nullif(sums.all_both, 0))::double precision AS lid,
       node.kind::text AS kind
FROM lineage_store.node
CROSS JOIN LATERAL (
    -- Exact numbers keep a sum from depending on the order of the rows.
    SELECT sum(weight::numeric) FILTER (WHERE is_incoming AND kind = 'data') AS data_in,
           sum(weight::numeric) FILTER (WHERE kind = 'data') AS data_both,
           sum(weight::numeric) FILTER (WHERE is_incoming) AS all_in,
           sum(weight::numeric) AS all_both
    FROM (
        SELECT target_id = node.id, 'data', weight FROM lineage_store.column_edge
        WHERE node.kind = 'column' AND (source_id = node.id OR target_id = node.id)
        UNION ALL
        SELECT false, 'filter', max(weight) FROM lineage_store.mapping_filter
        WHERE node.kind = 'column' AND source_id = node.id
        GROUP BY target_id
        UNION ALL
        SELECT target_id = node.id, kind, weight FROM lineage_store.table_edge
        WHERE node.kind <> 'column' AND (source_id = node.id OR target_id = node.id)
        UNION ALL
        SELECT target_id = node.id, kind, weight FROM lineage_store.schema_edge
        WHERE node.kind = 'schema' AND (source_id = node.id OR target_id = node.id)
    ) AS edge (is_incoming, kind, weight)
) AS sums
WHERE node.kind IN ('column', 'table', 'view', 'report', 'schema');

COMMENT ON VIEW lineage.scores IS
    'One row per column, table, view, report or schema: incoming weight / (incoming + outgoing weight). '
    '0 is a pure source, 1 a pure consumer, NULL has no edges.';
COMMENT ON COLUMN lineage.scores.name IS 'The object.';
COMMENT ON COLUMN lineage.scores.lld IS 'Local lineage dependency, over data edges.';
COMMENT ON COLUMN lineage.scores.lid IS 'Local impact dependency, over data and filter edges.';
COMMENT ON COLUMN lineage.scores.kind IS 'Its kind, as in lineage.objects.';
