-- One row per cause of problems, with what to do about it.
--
-- lineage.problems by cause, of one source or of all. First comes the cause whose cure would
-- connect the most: at_stake counts the tables and columns that its statements could write, or use
-- although no definition has them. subjects are the tables, routines or variables to add or set,
-- the most wanted first.
CREATE OR REPLACE FUNCTION lineage._problem_groups(source_name text DEFAULT NULL)
RETURNS TABLE (cause text, cure text, problems bigint, at_stake bigint, subjects text[])
LANGUAGE sql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
    WITH problem AS MATERIALIZED (
        SELECT listed.statement_id, listed.status || ': ' || listed.error AS said, listed.cause
        FROM lineage.problems AS listed
        WHERE (listed.source_name = _problem_groups.source_name) IS NOT FALSE
    ),
    stake AS (
        SELECT concerned.cause, count(*) AS nodes
        FROM (
            SELECT problem.cause, node.id
            FROM problem
            JOIN lineage_store.suspicion USING (statement_id)
            JOIN lineage_store.doubt USING (unit_id, no)
            CROSS JOIN LATERAL (
                SELECT id FROM lineage_store.node WHERE id = doubt.node_id
                UNION ALL
                SELECT id FROM lineage_store.node
                WHERE parent_id = doubt.node_id AND doubt.extent <> 'table'
            ) AS node
            WHERE doubt.writes
            UNION
            SELECT problem.cause, undeclared.column_id
            FROM problem JOIN lineage_store.undeclared USING (statement_id)
        ) AS concerned
        GROUP BY concerned.cause
    ),
    subject AS (
        SELECT problem.cause, name, count(*) AS problems
        FROM problem
        JOIN lineage_store.problem_causes AS known USING (cause)
        CROSS JOIN regexp_split_to_table(
            substring(problem.said FROM known.pattern),
            CASE known.captures WHEN 'one' THEN '\n' ELSE ', | or | are not ' END
        ) AS named (name)
        WHERE known.captures IS NOT NULL
          -- Of the tables that a column may belong to, those with all their columns need nothing.
          AND (known.captures <> 'tables' OR EXISTS (
              SELECT FROM lineage_store.node AS held
              WHERE held.name = named.name AND (held.deduced OR EXISTS (
                  SELECT FROM lineage_store.node WHERE name = held.name || '.*'
              ))
          ))
        GROUP BY problem.cause, name
    )
    SELECT known.cause, known.cure, counted.problems, coalesce(stake.nodes, 0),
           ARRAY(
               SELECT subject.name FROM subject WHERE subject.cause = known.cause
               ORDER BY subject.problems DESC, subject.name
           )
    FROM (
        SELECT problem.cause, count(*) AS problems,
               count(*) FILTER (WHERE problem.statement_id IS NULL) AS files
        FROM problem GROUP BY problem.cause
    ) AS counted
    JOIN lineage_store.problem_causes AS known USING (cause)
    LEFT JOIN stake USING (cause)
    -- What an unread file holds is not known, so it counts as a table of ten columns.
    ORDER BY coalesce(stake.nodes, 0) + 10 * counted.files DESC, counted.problems DESC, known.no
$$;
