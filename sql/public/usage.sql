-- One row per table, view or column and user who has read it.
CREATE OR REPLACE VIEW lineage.usage AS
SELECT node.name::text AS name, counts.user_name::text AS user_name,
       sum(counts.calls)::bigint AS reads, max(counts.last_at)::timestamptz AS last_read,
       node.kind::text AS kind
FROM lineage_store.node
JOIN (
    SELECT DISTINCT node_id, shape_id FROM lineage_store.shape_touch WHERE mode = 'read'
) AS touch ON touch.node_id = node.id
JOIN lineage_store.heeded_count AS counts USING (shape_id)
WHERE node.kind <> 'file'
GROUP BY node.name, node.kind, counts.user_name;

COMMENT ON VIEW lineage.usage IS
    'One row per user and table, view or column that the user''s logged queries read, directly or '
    'through the routines that they call. A read of a view is counted for the view, and not for '
    'the tables behind it.';
COMMENT ON COLUMN lineage.usage.name IS 'The table, view or column.';
COMMENT ON COLUMN lineage.usage.user_name IS 'The user, as the log names it.';
COMMENT ON COLUMN lineage.usage.reads IS 'How many queries read it.';
COMMENT ON COLUMN lineage.usage.last_read IS 'When the last of them ran.';
COMMENT ON COLUMN lineage.usage.kind IS 'table, view or column.';
