-- One row per piece of logic that differs between two loads.
CREATE OR REPLACE FUNCTION lineage.logic_diff(
    from_load integer DEFAULT NULL, to_load integer DEFAULT NULL
)
RETURNS TABLE (name text, kind text, old_text text, new_text text, file text, line integer)
LANGUAGE sql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
    SELECT change.*
    FROM lineage_store.load_range(from_load, to_load) AS loads,
         lineage_store.logic_between(loads.old_id, loads.new_id) AS change
    ORDER BY change.file, change.line, change.name, change.kind
$$;

COMMENT ON FUNCTION lineage.logic_diff IS
    E'Lists the changes of logic between two loads, which are given as for lineage.diff. '
    'Layout, comments, the order of statements and new objects do not count as changes. '
    'old_text is NULL for what was added, and new_text is NULL for what was removed. kind is '
    'one of these:\n\n'
    '- expression: what fills the column that name gives.\n'
    '- filter: a condition that decides the rows.\n'
    '- step: an expression inside a CTE, variable or temporary table.\n'
    '- statement: any other change.';
