-- One row per table or materialized view, with its last load and the last one upstream.
CREATE OR REPLACE VIEW lineage.freshness AS
WITH written AS MATERIALIZED (
    -- As one object, so that each table looks its sources up without a join.
    SELECT jsonb_object_agg(node_id, written_at) AS times FROM lineage_store.last_write
)
SELECT node.name::text AS name, own.written_at::timestamptz AS last_written,
       CASE WHEN own.written_at IS NOT NULL THEN newer.name IS NOT NULL END AS stale,
       newer.name::text AS upstream, newer.written_at::timestamptz AS upstream_written
FROM lineage_store.node
LEFT JOIN lineage_store.last_write AS own ON own.node_id = node.id
LEFT JOIN LATERAL (
    SELECT source.name, upstream.written_at
    FROM (
        SELECT id, ((SELECT times FROM written) ->> id::text)::timestamptz AS written_at
        FROM unnest(lineage_store.upstream_tables(own.node_id)) AS id
    ) AS upstream
    JOIN lineage_store.node AS source USING (id)
    WHERE upstream.written_at > own.written_at
    ORDER BY upstream.written_at DESC, source.name
    LIMIT 1
) AS newer ON true
WHERE node.kind IN ('table', 'view') AND node.id NOT IN (SELECT id FROM lineage_store.live_view);

COMMENT ON VIEW lineage.freshness IS 'One row per table or materialized view, by the loaded usage.';
COMMENT ON COLUMN lineage.freshness.name IS 'The table.';
COMMENT ON COLUMN lineage.freshness.last_written IS
    'When a query or call that writes it last ran. NULL if no log shows one.';
COMMENT ON COLUMN lineage.freshness.stale IS
    'True if a table whose data reaches it was written later. NULL with no last_written.';
COMMENT ON COLUMN lineage.freshness.upstream IS 'Of those tables, the one written last.';
COMMENT ON COLUMN lineage.freshness.upstream_written IS 'When that was.';
