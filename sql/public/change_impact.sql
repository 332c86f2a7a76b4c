-- One row per statement, column, index or constraint that one kind of change to an object disturbs.
CREATE OR REPLACE FUNCTION lineage.change_impact(node text, change text, new_type text DEFAULT NULL)
RETURNS TABLE (effect text, name text, kind text, reason text, file text, line integer)
LANGUAGE plpgsql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
    v_node lineage_store.node := lineage_store.find_node(node);
    v_found lineage_store.consequence[];
BEGIN
    PERFORM lineage_store.check_choice('change', change, 'drop', 'rename', 'retype');
    IF change = 'retype' AND v_node.kind <> 'column' THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s is a %s; only a column has a type', v_node.name, v_node.kind);
    ELSIF new_type IS NOT NULL AND NOT EXISTS (SELECT FROM lineage_store.type_room(new_type)) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'the size of type %L is not known; give a number, text or time type such as '
            'numeric(12,2), or leave it out', new_type
        );
    END IF;
    v_found := CASE
        WHEN change = 'retype' THEN ARRAY(SELECT lineage_store.type_impact(v_node, new_type))
        WHEN v_node.kind = 'column' THEN ARRAY(SELECT lineage_store.name_impact(v_node, change))
        ELSE ARRAY(SELECT lineage_store.object_impact(v_node, change))
    END;
    RETURN QUERY
    SELECT * FROM unnest(v_found) AS each
    ORDER BY array_position(
        '{blocks,fails,shifts,narrower,goes,rebuild,follows,review}', each.effect
    ), each.file, each.line, each.name;
END
$$;

COMMENT ON FUNCTION lineage.change_impact IS
    E'Lists what would be disturbed if node were dropped, renamed or given a new type. change '
    'is drop, rename or retype, and new_type may give the new type. effect is one of these:\n\n'
    '- blocks: the server would refuse the change.\n'
    '- fails: this code names the object, and would fail.\n'
    '- shifts: this insert goes by position, and would fail or fill the wrong columns.\n'
    '- narrower: this copy of the column has a type that holds less.\n'
    '- goes: this index or constraint would be dropped with the column.\n'
    '- rebuild: this view, index or constraint would have to be made again.\n'
    '- follows: this object would change in the same way, as what a star makes does.\n'
    '- review: this code uses the column, and may now convert it.';
