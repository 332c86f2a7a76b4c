-- What stays the same of a problem while the lines around it move.
CREATE OR REPLACE FUNCTION lineage_store.problem_key(
    p_source text, p_file text, p_status text, p_sql text
) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT pg_catalog.encode(pg_catalog.sha256(pg_catalog.convert_to(
        pg_catalog.concat_ws(E'\n', p_source, p_file, p_status, p_sql), 'UTF8'
    )), 'hex')
$$;
