-- One row per job that must run after another: the schedule says so, or its data does.
CREATE OR REPLACE VIEW lineage_store.job_order AS
SELECT job, awaited AS needs, NULL::bigint AS node_id FROM lineage_store.job_wait
UNION ALL
SELECT job, needs, node_id FROM lineage_store.job_need WHERE NOT is_shared;
