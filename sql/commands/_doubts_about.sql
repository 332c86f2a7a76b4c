-- One row per reason to doubt the answers about some nodes, with its cure.
--
-- As lineage.doubts, for several nodes at once and on either graph. kind is guess (a guessed edge),
-- unread (code that was not understood could touch name) or anywhere (it could touch any table, and
-- name is NULL). cure says how to remove the doubt.
CREATE OR REPLACE FUNCTION lineage._doubts_about(
    nodes text[], direction text DEFAULT 'upstream', graph text DEFAULT 'lineage'
) RETURNS TABLE (name text, reason text, file text, line integer, kind text, cure text)
LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET random_page_cost = 1.1 SET jit = off
AS $$
DECLARE
    v_upstream boolean := direction = 'upstream';
    v_way bigint[];
BEGIN
    PERFORM lineage_store.check_choice('direction', direction, 'upstream', 'downstream');
    PERFORM lineage_store.check_choice('graph', graph, 'lineage', 'impact');
    v_way := lineage_store.way_from(nodes, graph, v_upstream);
    IF EXISTS (SELECT FROM lineage_store.doubt) THEN
        RETURN QUERY
        SELECT DISTINCT gap.name,
               'code that was not understood could '
                   || CASE WHEN v_upstream THEN 'write ' ELSE 'read ' END
                   || CASE WHEN gap.name IS NULL THEN 'any table: ' ELSE 'it: ' END || gap.reason,
               gap.file, gap.line, CASE WHEN gap.name IS NULL THEN 'anywhere' ELSE 'unread' END,
               lineage_store.cure_for(gap.cause)
        FROM lineage_store.gaps_on(v_way, v_upstream, v_upstream AND graph = 'impact') AS gap
        ORDER BY 5 DESC, 3, 4, 1;
    END IF;
    RETURN QUERY
    SELECT NULL::text, 'a file that was not read could touch any table: ' || unread.reason,
           unread.path, 1, 'anywhere', lineage_store.cure_for('code')
    FROM lineage_store.file AS unread
    WHERE unread.status = 'unsupported'
    ORDER BY unread.path;
    IF EXISTS (SELECT FROM lineage_store.transformation WHERE guessed) THEN
        RETURN QUERY
        SELECT guess.*, 'guess', lineage_store.cure_for('definition')
        FROM lineage_store.guesses_on(v_way) AS guess
        ORDER BY 3, 4, 1;
    END IF;
    IF v_upstream AND EXISTS (
        SELECT FROM lineage_store.node WHERE node.id = ANY (v_way) AND node.kind = 'result'
    ) THEN
        RETURN QUERY
        SELECT guess.*, 'guess', lineage_store.cure_for('definition')
        FROM lineage_store.guessed_results(v_way) AS guess
        ORDER BY 3, 4, 1;
    END IF;
END
$$;
