-- One row per query shape and reader whose reads count.
CREATE OR REPLACE VIEW lineage_store.heeded_count AS
SELECT counts.shape_id, reader.user_name, counts.calls, counts.last_at
FROM lineage_store.shape_count AS counts
JOIN lineage_store.reader ON reader.id = counts.reader_id
WHERE NOT EXISTS (
    SELECT FROM lineage.ignored_readers AS ignored
    WHERE reader.user_name ILIKE ignored.user_name AND reader.application ILIKE ignored.application
);
