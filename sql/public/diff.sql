-- One row per column edge that differs between two loads.
CREATE OR REPLACE FUNCTION lineage.diff(
    from_load integer DEFAULT NULL, to_load integer DEFAULT NULL
)
RETURNS TABLE (
    source text, target text, change text, old_weight double precision, new_weight double precision
) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    v_old integer;
    v_new integer;
BEGIN
    SELECT * INTO v_old, v_new FROM lineage_store.load_range(from_load, to_load);
    RETURN QUERY
    WITH net AS (
        SELECT step.source, step.target,
               (array_agg(step.old_weight ORDER BY step.load_id))[1] AS earlier,
               (array_agg(step.new_weight ORDER BY step.load_id DESC))[1] AS later
        FROM lineage.edge_changes AS step
        WHERE step.load_id > least(v_old, v_new) AND step.load_id <= greatest(v_old, v_new)
        GROUP BY step.source, step.target
    )
    SELECT net.source, net.target,
           CASE WHEN ends.before IS NULL THEN 'added'
                WHEN ends.after IS NULL THEN 'removed'
                ELSE 'reweighted' END,
           ends.before, ends.after
    FROM net, LATERAL (
        SELECT CASE WHEN v_old < v_new THEN net.earlier ELSE net.later END AS before,
               CASE WHEN v_old < v_new THEN net.later ELSE net.earlier END AS after
    ) AS ends
    WHERE ends.before IS DISTINCT FROM ends.after
    ORDER BY 2, 1;
END
$$;

COMMENT ON FUNCTION lineage.diff IS
    'Lists the column edges that were added, removed or reweighted between two loads, which are '
    'given by their ids in lineage.loads. By default to_load is the last load, and from_load is '
    'the one before to_load. If you give neither, it covers everything that the last command did. '
    'That may be several loads, since a refresh makes one for each source.';
