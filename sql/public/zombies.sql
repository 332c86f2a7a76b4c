-- One row per table or view that nobody has used in some days.
CREATE OR REPLACE FUNCTION lineage.zombies(days integer DEFAULT 90)
RETURNS TABLE (name text, last_read timestamptz, last_written timestamptz, kind text)
LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    v_since timestamptz := lineage_store.usage_since(days);
BEGIN
    PERFORM lineage_store.warn_of_guesses(v_since);
    RETURN QUERY
    SELECT node.name::text, uses.used_at, written.written_at, node.kind
    FROM lineage_store.logged_table
    JOIN lineage_store.node USING (id)
    LEFT JOIN lineage_store.table_uses(v_since) AS uses ON uses.node_id = node.id
    LEFT JOIN lineage_store.last_write AS written ON written.node_id = node.id
    WHERE v_since IS NOT NULL AND (uses.used_at >= v_since) IS NOT TRUE
    ORDER BY 1;
END
$$;

COMMENT ON FUNCTION lineage.zombies IS
    E'Lists the tables and views that nobody has read, directly or through anything downstream, '
    'in the last days of the loaded logs. With days = 0, all the logs count. A read that only '
    'serves to fill another zombie does not count. last_read is the last use before those '
    'days.\n\n'
    'If the logs cover fewer days, it gives a warning and no rows. It leaves out a database for '
    'which no logs are loaded. It also leaves out, with a warning, the tables that a query may '
    'have meant if the query was not understood or its search path is not known.';
