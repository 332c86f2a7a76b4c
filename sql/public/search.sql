-- One row per object whose name holds a text, best first.
CREATE OR REPLACE FUNCTION lineage.search(text text, max_rows integer DEFAULT NULL)
RETURNS TABLE (name text, kind text, file text, line integer) LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
    v_wanted text := lineage_store.folded(btrim(text));
    v_words text[] := regexp_split_to_array(v_wanted, '\s+');
    v_patterns text[] := ARRAY(
        SELECT '%' || regexp_replace(word, '[\\%_]', '\\\&', 'g') || '%'
        FROM unnest(v_words) AS word
    );
BEGIN
    RETURN QUERY
    SELECT node.name::text, node.kind, node.file, node.line
    FROM lineage_store.placed_node AS node, LATERAL (SELECT lower(node.name) AS plain) AS folded
    WHERE plain LIKE ALL (v_patterns)
    ORDER BY right('.' || plain, length(v_wanted) + 1) <> '.' || v_wanted,
             strpos(split_part(plain, '.', -1), v_words[cardinality(v_words)]) = 0,
             node.kind = 'column', length(plain), node.name, node.kind
    LIMIT max_rows;
    IF NOT FOUND THEN
        RETURN QUERY
        SELECT node.name::text, node.kind, node.file, node.line
        FROM lineage_store.near_names(v_wanted) AS near
        JOIN lineage_store.placed_node AS node ON node.name = near
        LIMIT max_rows;
    END IF;
END
$$;

COMMENT ON FUNCTION lineage.search IS
    'Lists the objects whose names hold every word of text, in any letter case, with the best '
    'match first. If there are none, it lists those with the most similar names. Giving max_rows '
    'is quicker than LIMIT.';
