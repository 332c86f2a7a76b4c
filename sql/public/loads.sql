-- One row per change of the store.
CREATE OR REPLACE VIEW lineage.loads AS
SELECT load.id::integer AS id, load.source_name::text AS source_name,
       load.started_at::timestamptz AS started_at, load.finished_at::timestamptz AS finished_at,
       load.status::text AS status, load.action::text AS action, load.error::text AS error
FROM lineage_store.load;

COMMENT ON VIEW lineage.loads IS
    'One row per load, removal or rebuild. One that was killed leaves no row.';
COMMENT ON COLUMN lineage.loads.id IS 'Grows in the order in which loads were published.';
COMMENT ON COLUMN lineage.loads.source_name IS 'The source. NULL for a rebuild.';
COMMENT ON COLUMN lineage.loads.started_at IS 'When it got its turn to write.';
COMMENT ON COLUMN lineage.loads.finished_at IS 'When it ended.';
COMMENT ON COLUMN lineage.loads.status IS 'succeeded, or failed and changed nothing.';
COMMENT ON COLUMN lineage.loads.action IS 'load (also a refresh), remove or rebuild.';
COMMENT ON COLUMN lineage.loads.error IS 'Why it failed.';
