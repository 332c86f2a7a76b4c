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
    'One row per column, table, view, report or schema, with how far it is a consumer rather than '
    'a source. A score is the weight of its incoming edges divided by that of all its edges. It '
    'is 0 for a pure source, 1 for a pure consumer, and NULL with no edges.';
COMMENT ON COLUMN lineage.scores.name IS 'The object.';
COMMENT ON COLUMN lineage.scores.lld IS
    'The score over data edges, called local lineage dependency.';
COMMENT ON COLUMN lineage.scores.lid IS
    'The score over data and filter edges, called local impact dependency.';
COMMENT ON COLUMN lineage.scores.kind IS 'Its kind, as in lineage.objects.';
