-- The full names of the levels in a question, in its order, or an error that names the fault.
CREATE OR REPLACE FUNCTION lineage_store.asked_levels(p_typed text[])
RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_typed text;
    v_level lineage_store.level;
    v_other text;
    v_levels text[] := '{}';
BEGIN
    IF coalesce(cardinality(p_typed), 0) = 0 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'name at least one level';
    END IF;
    FOREACH v_typed IN ARRAY p_typed LOOP
        SELECT * INTO v_level FROM lineage_store.level WHERE level.name = lower(btrim(v_typed));
        IF NOT FOUND THEN
            RAISE undefined_object USING MESSAGE = format(
                'no level %s; the model has %s', v_typed,
                (SELECT coalesce(string_agg(name, ', ' ORDER BY id), 'none')
                 FROM lineage_store.level)
            );
        END IF;
        CONTINUE WHEN v_level.name = ANY (v_levels);
        SELECT level.name INTO v_other FROM lineage_store.level
        WHERE level.name = ANY (v_levels) AND level.dimension = v_level.dimension;
        IF FOUND THEN
            RAISE invalid_parameter_value USING MESSAGE = format(
                '%s and %s are both levels of %s; ask for one of them',
                v_other, v_level.name, v_level.dimension
            );
        END IF;
        v_levels := v_levels || v_level.name;
    END LOOP;
    RETURN v_levels;
END
$$;
