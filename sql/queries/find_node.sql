-- The node that a user means: by its exact name, by its name in any case, or by a unique suffix.
CREATE OR REPLACE FUNCTION lineage_store.find_node(p_name text)
RETURNS lineage_store.node LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_node lineage_store.node;
    v_plain text;
    v_names text[];
BEGIN
    -- Of a table and a routine with one name, the table is the one that has lineage.
    SELECT * INTO v_node FROM lineage_store.node WHERE node.name = p_name
    ORDER BY node.table_id IS NULL, node.kind LIMIT 1;
    IF FOUND THEN
        RETURN v_node;
    END IF;

    v_plain := lineage_store.folded(translate(p_name, '"`[]', ''));
    IF EXISTS (SELECT FROM lineage_store.node WHERE node.name = v_plain) THEN
        RETURN lineage_store.find_node(v_plain);
    END IF;

    SELECT array_agg(best.name ORDER BY best.name) INTO v_names
    FROM (
        SELECT DISTINCT fitting.name,
               rank() OVER (ORDER BY fitting.plain <> v_plain, fitting.is_code) AS place
        FROM (
            SELECT node.name, lower(replace(node.name, '"', '')) AS plain,
                   node.table_id IS NULL AND node.kind <> 'schema' AS is_code
            FROM lineage_store.node
        ) AS fitting
        WHERE fitting.plain = v_plain
           OR right(fitting.plain, length(v_plain) + 1) IN ('.' || v_plain, '/' || v_plain)
    ) AS best
    WHERE best.place = 1;

    IF cardinality(v_names) = 1 THEN
        RETURN lineage_store.find_node(v_names[1]);
    ELSIF v_names IS NOT NULL THEN
        RAISE ambiguous_column USING MESSAGE = format(
            '%s is ambiguous; did you mean %s%s?', p_name, array_to_string(v_names[:5], ', '),
            CASE WHEN cardinality(v_names) > 5
                 THEN format(' or one of %s more', cardinality(v_names) - 5) END
        );
    END IF;
    RAISE undefined_object USING MESSAGE = format('no object %s', p_name) || coalesce(
        (SELECT '; did you mean ' || string_agg(near, ' or ') || '?'
         FROM lineage_store.near_names(v_plain) AS near),
        CASE WHEN EXISTS (SELECT FROM lineage_store.node) THEN ''
             ELSE '; nothing is loaded yet' END
    );
END
$$;
