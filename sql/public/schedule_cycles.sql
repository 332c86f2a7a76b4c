-- One row per dependency that is part of a cycle of jobs.
CREATE OR REPLACE VIEW lineage.schedule_cycles AS
WITH found AS MATERIALIZED (
    -- As one object, since a join on the cycle would pair all of its jobs.
    SELECT jsonb_object_agg(job, cycle) AS cycles FROM lineage_store.job_places()
)
SELECT (found.cycles ->> job_order.job)::text AS cycle, job_order.job::text AS job,
       job_order.needs::text AS needs, node.name::text AS object
FROM lineage_store.job_order
JOIN found ON found.cycles ->> job_order.job = found.cycles ->> job_order.needs
LEFT JOIN lineage_store.job_object AS node ON node.id = job_order.node_id;

COMMENT ON VIEW lineage.schedule_cycles IS
    'One row per dependency between jobs that need each other, so that no order is right.';
COMMENT ON COLUMN lineage.schedule_cycles.cycle IS
    'The name of the cycle, which is that of its first job in alphabetical order.';
COMMENT ON COLUMN lineage.schedule_cycles.job IS 'The job that should run later.';
COMMENT ON COLUMN lineage.schedule_cycles.needs IS 'The job that should run earlier.';
COMMENT ON COLUMN lineage.schedule_cycles.object IS
    'The table or file that job reads and needs writes. NULL if the dependency comes from the '
    'schedule alone.';
