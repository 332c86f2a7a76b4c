-- One row per file under a source's paths. A folder that was not entered stands for its files.
CREATE OR REPLACE VIEW lineage.files AS
WITH tally AS (
    SELECT source_id, file,
           count(*) FILTER (WHERE status <> 'skipped') AS attempted,
           count(*) FILTER (WHERE status = 'partial') AS partial,
           count(*) FILTER (WHERE status = 'failed') AS failed,
           (array_agg(error ORDER BY line) FILTER (WHERE status = 'failed'))[1] AS first_error
    FROM lineage_store.placed_statement
    GROUP BY source_id, file
)
SELECT source.name::text AS source_name, file.path::text AS file,
       CASE WHEN tally.failed > 0 AND tally.failed = tally.attempted THEN 'failed'
            ELSE file.status::text END AS status,
       CASE WHEN tally.failed > 0 AND tally.failed = tally.attempted THEN tally.first_error
            WHEN tally.partial + tally.failed > 0 THEN format(
                '%s of its %s statements not fully understood',
                tally.partial + tally.failed, tally.attempted
            )
            ELSE file.reason END::text AS reason,
       file.kind::text AS kind
FROM lineage_store.file
JOIN lineage_store.source ON source.id = file.source_id
LEFT JOIN tally ON (tally.source_id, tally.file) = (file.source_id, file.path);

COMMENT ON VIEW lineage.files IS 'One row per file under a source''s paths, with what became of it.';
COMMENT ON COLUMN lineage.files.source_name IS 'The source that it belongs to.';
COMMENT ON COLUMN lineage.files.file IS
    'Its path from the source''s root. One that ends in / is a folder that was not entered.';
COMMENT ON COLUMN lineage.files.status IS
    'read, if it was read by itself or for another file. failed, if none of its statements could '
    'be read. unsupported, if it is of a kind that can carry data flow but is not read. excluded, '
    'if it was left out. other, if it holds no code.';
COMMENT ON COLUMN lineage.files.reason IS
    'Why it has that status. NULL for a file that was read by itself and fully understood.';
COMMENT ON COLUMN lineage.files.kind IS
    'What it was taken for, such as sql, ssis or Scala. NULL if it was not recognised.';
