-- One row per column that nobody has used in some days, though its table is in use.
CREATE OR REPLACE FUNCTION lineage.unused_columns(days integer DEFAULT 90)
RETURNS TABLE (name text, last_read timestamptz, table_name text)
LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET work_mem = '64MB' AS $$
DECLARE
    v_since timestamptz := lineage_store.usage_since(days);
BEGIN
    RETURN QUERY
    WITH RECURSIVE used AS MATERIALIZED (SELECT * FROM lineage_store.last_uses()),
    in_use AS MATERIALIZED (
        SELECT node_id FROM lineage_store.table_uses(v_since) WHERE used_at >= v_since
    ),
    -- A logged query that repeats a stored load adds nothing to that load's edges.
    unknown_feed AS (
        SELECT touch.node_id, touch.feeds_id
        FROM lineage_store.shape_touch AS touch
        WHERE touch.feeds_id <> lineage_store.feeds_along_edges() AND NOT EXISTS (
            SELECT FROM lineage_store.column_edge AS edge
            JOIN lineage_store.node AS target ON target.id = edge.target_id
            WHERE edge.source_id = touch.node_id AND target.table_id = touch.feeds_id
        )
    ),
    alive (node_id) AS (
        SELECT node_id FROM used WHERE used_at >= v_since
        UNION
        SELECT filter.source_id
        FROM lineage_store.mapping_filter AS filter JOIN in_use ON in_use.node_id = filter.target_id
        UNION
        SELECT feed.node_id FROM unknown_feed AS feed JOIN in_use ON in_use.node_id = feed.feeds_id
        UNION  -- Discarding nodes already seen is what ends a cycle.
        SELECT edge.source_id
        FROM alive JOIN lineage_store.column_edge AS edge ON edge.target_id = alive.node_id
    ),
    -- Where a star stands for columns that are not known, any of them may be in use.
    starred AS (
        SELECT node.table_id FROM alive JOIN lineage_store.node ON node.id = alive.node_id
        WHERE node.name LIKE '%.*'
    )
    SELECT node.name::text, used.used_at, holder.name::text
    FROM lineage_store.logged_table
    JOIN in_use ON in_use.node_id = logged_table.id
    JOIN lineage_store.node AS holder USING (id)
    JOIN lineage_store.node ON node.parent_id = holder.id
    LEFT JOIN used ON used.node_id = node.id
    WHERE node.kind = 'column' AND node.name NOT LIKE '%.*'
      AND NOT EXISTS (SELECT FROM alive WHERE alive.node_id = node.id)
      AND NOT EXISTS (SELECT FROM starred WHERE starred.table_id = holder.id)
    ORDER BY 1;
END
$$;

COMMENT ON FUNCTION lineage.unused_columns IS
    'Lists the unused columns of the tables that are in use. A column is unused if nobody has '
    'read it in the last days of the loaded logs, and it neither feeds a column nor filters a '
    'table that is in use. last_read is when it was last read directly before those days. The '
    'limits of lineage.zombies hold here too.';
