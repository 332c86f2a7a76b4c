-- One row per column that a statement reads. A temporary table stands for the tables it feeds.
CREATE OR REPLACE VIEW lineage.reads AS
SELECT source.name::text AS source, target.name::text AS target,
       statement.file::text AS file, statement.line::integer AS line,
       source_table.name::text AS source_table, target.name::text AS target_table,
       used.statement_id::bigint AS statement_id
FROM (
    SELECT read.statement_id, read.source_id, read.target_id
    FROM lineage_store.read
    WHERE read.target_id > 0
    UNION ALL
    SELECT read.statement_id, read.source_id, feed.target_id
    FROM lineage_store.read
    JOIN lineage_store.local_feed AS feed ON feed.local_id = read.target_id
    WHERE read.target_id < 0 AND NOT EXISTS (
        SELECT FROM lineage_store.local_feed AS earlier
        WHERE (earlier.local_id, earlier.target_id) = (feed.local_id, feed.target_id)
          AND earlier.unit_id < feed.unit_id
    )
    UNION ALL
    SELECT read.statement_id, read.source_id, NULL
    FROM lineage_store.read
    WHERE (read.target_id IS NULL OR read.target_id < 0)
      AND NOT EXISTS (SELECT FROM lineage_store.local_feed WHERE local_id = read.target_id)
) AS used
JOIN lineage_store.node AS source ON source.id = used.source_id
LEFT JOIN lineage_store.node AS target ON target.id = used.target_id
LEFT JOIN lineage_store.node AS source_table ON source_table.id = source.table_id
LEFT JOIN lineage_store.statement ON statement.id = used.statement_id;

COMMENT ON VIEW lineage.reads IS
    'One row per column that a statement names or reaches by a star, '
    'with the table that it writes.';
COMMENT ON COLUMN lineage.reads.source IS 'The column.';
COMMENT ON COLUMN lineage.reads.target IS
    'The table written; for a temporary one, each lasting table that it feeds. '
    'NULL if there is none.';
COMMENT ON COLUMN lineage.reads.file IS 'The file, relative to its source''s root.';
COMMENT ON COLUMN lineage.reads.line IS 'The line on which the statement starts.';
COMMENT ON COLUMN lineage.reads.source_table IS 'The column''s table.';
COMMENT ON COLUMN lineage.reads.target_table IS 'The same as target.';
COMMENT ON COLUMN lineage.reads.statement_id IS 'The id in lineage.statements.';
