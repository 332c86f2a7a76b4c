-- One row per table or materialized view, with its last load and the last one upstream.
CREATE OR REPLACE VIEW lineage.freshness AS
SELECT node.name::text AS name, own.written_at::timestamptz AS last_written,
       CASE WHEN own.written_at IS NOT NULL THEN upstream.id IS NOT NULL END AS stale,
       upstream.name::text AS upstream, newer.written_at::timestamptz AS upstream_written,
       node.id IN (SELECT id FROM lineage_store.unwritten_table) AS write_missing
FROM lineage_store.node
LEFT JOIN lineage_store.last_write AS own ON own.node_id = node.id
LEFT JOIN lineage_store.newest_upstream() AS newer
    ON newer.node_id = node.id AND newer.written_at > own.written_at
LEFT JOIN lineage_store.node AS upstream ON upstream.id = newer.upstream_id
WHERE node.kind IN ('table', 'view') AND node.id NOT IN (SELECT id FROM lineage_store.live_view);

COMMENT ON VIEW lineage.freshness IS
    'One row per table or materialized view, with when it was last written according to the '
    'loaded query logs.';
COMMENT ON COLUMN lineage.freshness.name IS 'The table.';
COMMENT ON COLUMN lineage.freshness.last_written IS
    'When a query or call that writes it last ran. NULL if no log shows one.';
COMMENT ON COLUMN lineage.freshness.stale IS
    'True if some table whose data reaches it was written later than it was. NULL if no write is '
    'known.';
COMMENT ON COLUMN lineage.freshness.upstream IS
    'If it is stale, the most recently written of the tables whose data reaches it.';
COMMENT ON COLUMN lineage.freshness.upstream_written IS 'When that was.';
COMMENT ON COLUMN lineage.freshness.write_missing IS
    'True if code fills it, yet the logs of its database show no write. Either its load has '
    'stopped, or the logs do not hold that load.';
