-- One row per object and statement, not fully understood, that writes it or is a part of it.
CREATE OR REPLACE VIEW lineage_store.doubted_node AS
WITH doubt AS NOT MATERIALIZED (
    SELECT * FROM lineage_store.statement
    WHERE error IS NOT NULL AND status IN ('partial', 'failed')
)
SELECT mapping.target_id AS node_id
FROM doubt JOIN lineage_store.mapping ON mapping.statement_id = doubt.id
UNION ALL
SELECT feed.target_id
FROM doubt
JOIN lineage_store.mapping ON mapping.statement_id = doubt.id
JOIN lineage_store.local_feed AS feed ON feed.local_id = mapping.target_id
UNION ALL
SELECT node.id
FROM doubt JOIN lineage_store.node ON node.name = coalesce(doubt.routine, doubt.file)
WHERE node.table_id IS NULL AND node.kind NOT IN ('schema', 'database');
