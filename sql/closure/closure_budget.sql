-- The most pointers that one closure may take.
CREATE OR REPLACE FUNCTION lineage_store.closure_budget()
RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT coalesce(max(settings.closure_budget), 0) FROM lineage.settings
$$;
