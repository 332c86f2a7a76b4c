-- One row per name, with the object that it means.
CREATE OR REPLACE FUNCTION lineage._document_names(p_names text[])
RETURNS TABLE (name text, kind text, has_columns boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT named.name, named.kind,
           EXISTS (SELECT FROM lineage_store.parts_of(named.id) WHERE kind IN ('column', 'result'))
               AS has_columns
    FROM unnest(p_names) WITH ORDINALITY AS asked (name, no)
    CROSS JOIN lineage_store.find_node(asked.name) AS named
    ORDER BY asked.no
$$;
