-- One row per reason to doubt an answer. This goes beyond the paper.
CREATE OR REPLACE FUNCTION lineage.doubts(node text, direction text DEFAULT 'upstream')
RETURNS TABLE (name text, reason text, file text, line integer) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan
AS $$
DECLARE
    v_name text := (lineage_store.find_node(node)).name;
BEGIN
    RETURN QUERY
    SELECT coalesce(doubt.name, v_name), doubt.reason, doubt.file, doubt.line
    FROM lineage._doubts_about(ARRAY[node], direction) AS doubt;
END
$$;

COMMENT ON FUNCTION lineage.doubts IS
    'Lists the reasons why the lineage upstream or downstream of node may be incomplete or wrong. '
    'A reason is either a guessed edge, or code that was not understood and could write or read '
    'something on the way. name is the column or table that is affected, and file and line say '
    'where the code is. If there is no row, the lineage is complete for the code loaded.';
