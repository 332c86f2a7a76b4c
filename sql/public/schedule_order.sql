-- One row per job, in an order that keeps the schedule's dependencies and closes its gaps.
CREATE OR REPLACE VIEW lineage.schedule_order AS
SELECT place.job::text AS job, place.step::integer AS step, place.cycle::text AS cycle
FROM lineage_store.job_places() AS place;

COMMENT ON VIEW lineage.schedule_order IS
    'One row per job, in an order that keeps the schedule''s dependencies and closes its gaps, '
    'except those between jobs that both write the object.';
COMMENT ON COLUMN lineage.schedule_order.job IS 'The job.';
COMMENT ON COLUMN lineage.schedule_order.step IS
    'From 1. The jobs of a step need only earlier steps, unless they are in a cycle.';
COMMENT ON COLUMN lineage.schedule_order.cycle IS
    'If no order is right for it, the first name among the jobs of its cycle.';
