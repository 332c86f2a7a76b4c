-- One row per column, table or schema, with LLD and LID (paper §4.5).
CREATE OR REPLACE VIEW lineage.scores AS
SELECT node.name::text AS name,
       (sums.data_in / nullif(sums.data_in + sums.data_out, 0))::double precision AS lld,
       (sums.all_in / nullif(sums.all_in + sums.all_out, 0))::double precision AS lid,
       node.kind::text AS kind
FROM lineage_store.node
CROSS JOIN LATERAL (
    -- Exact numbers keep a sum from depending on the order of the rows.
    SELECT coalesce(sum(weight::numeric) FILTER (WHERE is_incoming AND kind = 'data'), 0) AS data_in,
           coalesce(sum(weight::numeric) FILTER (WHERE NOT is_incoming AND kind = 'data'), 0) AS data_out,
           coalesce(sum(weight::numeric) FILTER (WHERE is_incoming), 0) AS all_in,
           coalesce(sum(weight::numeric) FILTER (WHERE NOT is_incoming), 0) AS all_out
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
WHERE node.kind IN ('column', 'table', 'view', 'schema');

COMMENT ON VIEW lineage.scores IS
    'One row per column, table, view or schema: incoming weight / (incoming + outgoing weight). 0 is a pure source, 1 a pure consumer, NULL has no edges.';
COMMENT ON COLUMN lineage.scores.name IS 'The object.';
COMMENT ON COLUMN lineage.scores.lld IS 'Local lineage dependency, over data edges.';
COMMENT ON COLUMN lineage.scores.lid IS 'Local impact dependency, over data and filter edges.';
COMMENT ON COLUMN lineage.scores.kind IS 'Its kind, as in lineage.objects.';
