-- Up to three names that share the most pairs of letters with p_name, comparing as many parts of
-- each as p_name has. It needs no extension.
CREATE OR REPLACE FUNCTION lineage_store.near_names(p_name text)
RETURNS SETOF text LANGUAGE sql STABLE AS $$
    WITH typed AS (
        SELECT string_to_array(p_name, '.') AS parts, ARRAY(
            SELECT DISTINCT substr('.' || p_name || '.', start, 2)
            FROM generate_series(1, least(length(p_name), 200) + 1) AS start
        ) AS pairs
    ),
    endings AS (
        SELECT node.name, '.' || array_to_string(
                   split.parts[cardinality(split.parts) - cardinality(typed.parts) + 1:], '.'
               ) || '.' AS ending
        FROM typed, lineage_store.node, string_to_array(node.name, '.') AS split (parts)
    ),
    scored AS (
        SELECT endings.name,
               2.0 * (SELECT count(*) FROM unnest(typed.pairs) AS pair
                      WHERE strpos(ending, pair) > 0)
                   / (cardinality(typed.pairs) + length(endings.ending) - 1) AS likeness
        FROM typed, endings
        WHERE abs(length(endings.ending) - 2 - length(p_name)) <= 2 + length(p_name) / 3
    )
    SELECT scored.name FROM scored WHERE likeness >= 0.5 ORDER BY likeness DESC, scored.name LIMIT 3
$$;
