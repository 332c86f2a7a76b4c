-- One row per dependency that is part of a cycle of jobs.
CREATE OR REPLACE VIEW lineage.schedule_cycles AS
WITH place AS MATERIALIZED (SELECT * FROM lineage_store.job_places() WHERE cycle IS NOT NULL)
SELECT later.cycle::text AS cycle, later.job::text AS job, earlier.job::text AS needs,
       node.name::text AS object
FROM lineage_store.job_order
JOIN place AS later USING (job)
JOIN place AS earlier ON earlier.job = job_order.needs AND earlier.cycle = later.cycle
LEFT JOIN lineage_store.node ON node.id = job_order.node_id;

COMMENT ON VIEW lineage.schedule_cycles IS
    'One row per dependency between jobs that need each other, so that no order is right.';
COMMENT ON COLUMN lineage.schedule_cycles.cycle IS 'The first name among the jobs of the cycle.';
COMMENT ON COLUMN lineage.schedule_cycles.job IS 'The job that should run later.';
COMMENT ON COLUMN lineage.schedule_cycles.needs IS 'The job that should run earlier.';
COMMENT ON COLUMN lineage.schedule_cycles.object IS
    'What the one reads and the other writes. NULL if it is the schedule that says so.';
