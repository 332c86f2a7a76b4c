-- One row per step by which a column is computed inside its loads.
CREATE OR REPLACE FUNCTION lineage.derivation(node text)
RETURNS TABLE (step integer, name text, expression text, file text, line integer)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT row_number() OVER (ORDER BY min(listed.step))::integer,
           listed.name, listed.expression, listed.file, listed.line
    FROM lineage._derivation_steps(node) AS listed
    GROUP BY listed.target, listed.name, listed.expression, listed.file, listed.line
    ORDER BY 1;
END
$$;

COMMENT ON FUNCTION lineage.derivation IS
    E'Lists in order the steps by which a column is computed inside the statements that load '
    'it. The steps go through CTEs, subqueries, variables, temporary tables and ETL flows, and '
    'end with any later updates of the column. name is what the step computes.\n\n'
    'For a table, or a routine that returns rows, it lists the steps of each column in turn. For '
    'a table, these come after the steps of any filter that tests a computed value, such as a '
    'row number.';
