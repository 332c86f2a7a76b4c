-- Raises an error unless an argument has one of its allowed values.
CREATE OR REPLACE FUNCTION lineage_store.check_choice(
    p_what text, p_given text, VARIADIC p_allowed text[]
)
RETURNS void LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF (p_given = ANY (p_allowed)) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'no %s %L; choose %s', p_what, p_given,
            regexp_replace(array_to_string(p_allowed, ', '), ', (\w+)$', ' or \1')
        );
    END IF;
END
$$;
