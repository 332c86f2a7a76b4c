-- Forgets old loads, and the states of edges that ended before the oldest one that is kept.
CREATE OR REPLACE PROCEDURE lineage.prune_history(keep integer)
LANGUAGE plpgsql AS $$
DECLARE
    v_oldest integer;
BEGIN
    IF (keep >= 1) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'keep must be 1 or more';
    END IF;
    SELECT min(kept.id) INTO v_oldest
    FROM (SELECT id FROM lineage_store.load ORDER BY id DESC LIMIT keep) AS kept;
    DELETE FROM lineage_store.past_edge WHERE until_load < v_oldest;
    DELETE FROM lineage_store.load WHERE id < v_oldest;
END
$$;

COMMENT ON PROCEDURE lineage.prune_history IS
    'Forgets all but the last keep loads, and their changes. The current graph stays as it is.';
