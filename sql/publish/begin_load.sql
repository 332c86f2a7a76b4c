-- Queues behind other writers, then starts a row of lineage.loads. Ids so follow commit order.
-- The lock's key is WRITER_LOCK of the driver, which upgrades take too.
CREATE OR REPLACE FUNCTION lineage_store.begin_load(p_source text, p_action text)
RETURNS integer LANGUAGE sql VOLATILE AS $$
    SELECT pg_catalog.pg_advisory_xact_lock(7305812004);
    INSERT INTO lineage_store.load (source_name, started_at, status, action)
    VALUES (p_source, clock_timestamp(), 'succeeded', p_action)
    RETURNING id;
$$;
