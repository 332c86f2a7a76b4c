-- One row per reason why a job's gaps may be missed.
CREATE OR REPLACE VIEW lineage.schedule_problems AS
SELECT job.name::text AS job, problem.error::text AS error, job.file::text AS file,
       job.line::integer AS line
FROM (
    SELECT name, doubt FROM lineage_store.job WHERE doubt IS NOT NULL
    UNION
    SELECT job, CASE cardinality(actor_ids)
               WHEN 0 THEN format('no source has a script or routine %s', name)
               ELSE format('%s fits %s scripts or routines; all of them count', name,
                           cardinality(actor_ids))
           END
    FROM lineage_store.job_run WHERE name IS NOT NULL AND cardinality(actor_ids) <> 1
    UNION
    SELECT run.job, shape.error
    FROM lineage_store.job_run AS run JOIN lineage_store.shape ON shape.id = run.shape_id
    WHERE shape.error IS NOT NULL
) AS problem (job, error)
JOIN lineage_store.job ON job.name = problem.job;

COMMENT ON VIEW lineage.schedule_problems IS
    'One row per job and reason why its work or its dependencies are not fully known.';
COMMENT ON COLUMN lineage.schedule_problems.job IS 'The job.';
COMMENT ON COLUMN lineage.schedule_problems.error IS 'The cause.';
COMMENT ON COLUMN lineage.schedule_problems.file IS 'The schedule''s file.';
COMMENT ON COLUMN lineage.schedule_problems.line IS 'The line that first names the job.';
