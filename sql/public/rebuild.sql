-- Applies every rule again to all stored mappings, as a load of its own.
CREATE OR REPLACE PROCEDURE lineage.rebuild()
LANGUAGE plpgsql AS $$
DECLARE
    v_load integer := lineage_store.begin_load(NULL, 'rebuild');
    v_units integer[] := ARRAY(SELECT id FROM lineage_store.unit);
BEGIN
    CALL lineage_store.publish(v_units, v_load, true);
    UPDATE lineage_store.load SET finished_at = clock_timestamp() WHERE id = v_load;
END
$$;

COMMENT ON PROCEDURE lineage.rebuild IS
    'Computes weights, edges and closures again from the stored mappings. '
    'Call it after editing lineage.neutral_functions or lineage.settings.';
