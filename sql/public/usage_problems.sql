-- One row per line of a log that was lost, and per query shape that was not fully understood.
CREATE OR REPLACE VIEW lineage.usage_problems AS
SELECT file::text AS file, line::bigint AS line, error::text AS error, NULL::text AS sql
FROM lineage_store.lost_line
UNION ALL
SELECT file, line, error, text FROM lineage_store.shape
WHERE error IS NOT NULL AND id IN (SELECT shape_id FROM lineage_store.shape_count);

COMMENT ON VIEW lineage.usage_problems IS
    'One row per line of a log that could not be read, and per query that was not fully '
    'understood. Queries that differ only in their literals share a row. Nothing that such a '
    'query names is reported as unused.';
COMMENT ON COLUMN lineage.usage_problems.file IS 'The log.';
COMMENT ON COLUMN lineage.usage_problems.line IS
    'The line of the log. For a query, it is the first line that has it.';
COMMENT ON COLUMN lineage.usage_problems.error IS 'The cause.';
COMMENT ON COLUMN lineage.usage_problems.sql IS 'The query, without its literals.';
