-- One row per table that a logged query has written.
CREATE OR REPLACE VIEW lineage_store.last_write AS
SELECT touch.node_id, max(counts.last_timed_at) AS written_at
FROM lineage_store.shape_touch AS touch
JOIN lineage_store.shape_count AS counts USING (shape_id)
WHERE touch.mode = 'write' AND counts.last_timed_at IS NOT NULL
GROUP BY touch.node_id;
