-- One row per job, with its step in a right order. Jobs that need each other share a step, and
-- `cycle` is the first of their names. Views use it, so it has the owner's rights.
CREATE OR REPLACE FUNCTION lineage_store.job_places()
RETURNS TABLE (job text, step integer, cycle text) LANGUAGE sql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    WITH numbered AS (
        SELECT name, (row_number() OVER (ORDER BY name))::integer AS no FROM lineage_store.job
    ),
    edge AS (
        SELECT DISTINCT child.no AS child, parent.no AS parent
        FROM lineage_store.job_order
        JOIN numbered AS child ON child.name = job_order.job
        JOIN numbered AS parent ON parent.name = job_order.needs
    ),
    solved AS MATERIALIZED (
        SELECT found.*
        FROM (SELECT array_agg(child) AS children, array_agg(parent) AS parents FROM edge) AS edges,
             lineage_store.components(
                 (SELECT count(*)::integer FROM numbered), edges.children, edges.parents
             ) AS found
    )
    SELECT numbered.name, place.level + 1,
           CASE WHEN count(*) OVER alike > 1 OR (no, no) IN (TABLE edge)
                THEN min(numbered.name) OVER alike END
    FROM solved
    CROSS JOIN unnest(solved.roots, solved.levels) WITH ORDINALITY AS place (root, level, no)
    JOIN numbered USING (no)
    WINDOW alike AS (PARTITION BY place.root)
$$;
