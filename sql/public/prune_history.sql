CREATE OR REPLACE PROCEDURE lineage.prune_history(keep integer)
LANGUAGE plpgsql AS $$
DECLARE
    v_oldest integer;
BEGIN
    IF (keep >= 1) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'keep must be 1 or more';
    END IF;
    v_oldest := (SELECT min(id) FROM (SELECT id FROM lineage_store.load ORDER BY id DESC LIMIT keep) AS kept);
    DELETE FROM lineage_store.past_edge WHERE until_load < v_oldest;
    DELETE FROM lineage_store.load WHERE id < v_oldest;
END
$$;

COMMENT ON PROCEDURE lineage.prune_history IS
    'Forgets all but the last keep loads, and their changes. The current graph stays as it is.';
