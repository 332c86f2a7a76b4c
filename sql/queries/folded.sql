-- Lower case as the driver makes it. A store with the C locale folds only ASCII by itself.
CREATE OR REPLACE FUNCTION lineage_store.folded(p_text text)
RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF EXISTS (SELECT FROM pg_catalog.pg_collation WHERE collname = 'und-x-icu')
       AND current_setting('server_encoding') = 'UTF8' THEN
        RETURN lower(p_text COLLATE "und-x-icu");
    END IF;
    RETURN lower(p_text);
END
$$;
