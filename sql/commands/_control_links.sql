-- One row per control link (paper §4.1) at some routines, scripts, jobs or tables. Code is no node
-- of a subgraph, so a hidden object ends the way here, where Algorithm 2 would bypass it.
--
-- The pairs of lineage.control_edges that lead to (upstream) or from (downstream) these routines,
-- scripts, jobs or tables, given by their full names. A pair is left out if its far end is hidden
-- by hide or hide_kinds, which are read as in lineage.subgraph.
CREATE OR REPLACE FUNCTION lineage._control_links(
    nodes text[], direction text DEFAULT 'both', hide text[] DEFAULT '{}',
    hide_kinds text[] DEFAULT '{}'
) RETURNS TABLE (source text, target text)
LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
    v_patterns text[] := lineage_store.hidden_patterns(hide);
    v_near bigint[] := ARRAY(SELECT node.id FROM lineage_store.node WHERE node.name = ANY (nodes));
BEGIN
    PERFORM lineage_store.check_choice('direction', direction, 'upstream', 'downstream', 'both');
    RETURN QUERY
    WITH near AS MATERIALIZED (
        SELECT link.source_id, link.target_id, link.source_id AS far_id
        FROM lineage_store.control_link AS link
        WHERE direction <> 'downstream' AND link.target_id = ANY (v_near)
        UNION
        SELECT link.source_id, link.target_id, link.target_id
        FROM lineage_store.control_link AS link
        WHERE direction <> 'upstream' AND link.source_id = ANY (v_near)
    )
    SELECT DISTINCT source_node.name::text, target_node.name::text
    FROM near
    JOIN lineage_store.node AS source_node ON source_node.id = near.source_id
    JOIN lineage_store.node AS target_node ON target_node.id = near.target_id
    WHERE source_node.name <> target_node.name
      AND NOT lineage_store.is_hidden(near.far_id, v_patterns, hide_kinds)
    ORDER BY 1, 2;
END
$$;
