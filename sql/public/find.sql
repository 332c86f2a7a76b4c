-- The one object that a user means by a name.
CREATE OR REPLACE FUNCTION lineage.find(node text)
RETURNS TABLE (name text, kind text) LANGUAGE sql STABLE ROWS 1
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
    SELECT found.name::text, found.kind FROM lineage_store.find_node(node) AS found
$$;

COMMENT ON FUNCTION lineage.find IS
    'Gives the object that the other functions would take node to mean. That is the object of '
    'that name, in any letter case, or else the only one whose name ends so. If there is none, it '
    'raises an error that suggests similar names.';
