-- A node with all that it holds: a table's columns, a schema's tables and routines, and so on down.
CREATE OR REPLACE FUNCTION lineage_store.parts_of(p_node bigint)
RETURNS SETOF lineage_store.node LANGUAGE sql STABLE AS $$
    WITH RECURSIVE part AS (
        SELECT * FROM lineage_store.node WHERE id = p_node
        UNION ALL  -- A parent's name is shorter than its child's, so there is no cycle.
        SELECT node.* FROM part JOIN lineage_store.node ON node.parent_id = part.id
    )
    SELECT * FROM part
$$;
