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
    'The steps by which a column is computed inside its loads, in order: through CTEs, subqueries, '
    'variables, temporary tables and the steps of an ETL flow, and then the updates in place. '
    'name is what the step computes. '
    'For a table, or a routine that returns rows, it gives the steps of each column in turn; '
    'a table''s begin with the filters that test something computed, such as a row number.';
