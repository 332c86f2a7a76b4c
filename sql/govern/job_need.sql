-- One row per job, object that it reads, and other job that writes that object.
-- `is_shared` if the job writes the object too, as with a log that all of them keep.
CREATE OR REPLACE VIEW lineage_store.job_need AS
SELECT reading.job, writing.job AS needs, reading.node_id, own.job IS NOT NULL AS is_shared
FROM lineage_store.job_touch AS reading
JOIN lineage_store.job_touch AS writing
    ON writing.node_id = reading.node_id AND writing.writes AND writing.job <> reading.job
LEFT JOIN lineage_store.job_touch AS own
    ON (own.job, own.node_id) = (reading.job, reading.node_id) AND own.writes
WHERE NOT reading.writes;
