-- One row per job, in an order that keeps the schedule's dependencies and closes its gaps.
CREATE OR REPLACE VIEW lineage.schedule_order AS
SELECT place.job::text AS job, place.step::integer AS step, place.cycle::text AS cycle
FROM lineage_store.job_places() AS place;

COMMENT ON VIEW lineage.schedule_order IS
    'One row per job, in an order that keeps the schedule''s dependencies and also closes its '
    'gaps. A gap between two jobs that both write the object is left open.';
COMMENT ON COLUMN lineage.schedule_order.job IS 'The job.';
COMMENT ON COLUMN lineage.schedule_order.step IS
    'The job''s place in the order, from 1. A job needs only jobs of earlier steps, unless it is '
    'in a cycle.';
COMMENT ON COLUMN lineage.schedule_order.cycle IS
    'If the job is in a cycle, so that no order is right for it, the name of that cycle in '
    'lineage.schedule_cycles.';
