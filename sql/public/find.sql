-- The one object that a user means by a name.
CREATE OR REPLACE FUNCTION lineage.find(node text)
RETURNS TABLE (name text, kind text) LANGUAGE sql STABLE ROWS 1
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
    SELECT found.name::text, found.kind FROM lineage_store.find_node(node) AS found
$$;

COMMENT ON FUNCTION lineage.find IS
    'The object that the other functions take node to mean: the one of that name, in any case, or '
    'with that unique ending. Otherwise an error that suggests near names.';
