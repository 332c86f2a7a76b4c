-- One row per column and statement that gives it a guessed edge between nodes of this way.
CREATE OR REPLACE FUNCTION lineage_store.guesses_on(p_way bigint[])
RETURNS TABLE (name text, reason text, file text, line integer) LANGUAGE sql STABLE AS $$
    WITH way AS MATERIALIZED (SELECT DISTINCT unnest(p_way) AS id),
    written AS MATERIALIZED (
        SELECT id FROM way
        UNION
        SELECT node.id FROM lineage_store.node WHERE node.table_id = ANY (p_way)
    ),
    guess AS MATERIALIZED (
        SELECT * FROM lineage_store.transformation
        WHERE guessed AND target_id = ANY (ARRAY(SELECT id FROM written)) AND source_id <> target_id
    )
    SELECT target.name::text,
           'the edge from ' || string_agg(DISTINCT source.name, ' or ' ORDER BY source.name)
               || ' is a guess: '
               || CASE WHEN bool_and(source.deduced AND NOT holder.deduced)
                       THEN 'no definition has that column'
                       ELSE 'the code does not say which column a name means' END,
           statement.file, statement.line
    FROM guess
    JOIN lineage_store.node AS source ON source.id = guess.source_id
    JOIN lineage_store.node AS holder ON holder.id = source.table_id
    JOIN lineage_store.node AS target ON target.id = guess.target_id
    JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (guess.unit_id, guess.mapping_no)
    JOIN lineage_store.placed_statement AS statement
        ON statement.id = coalesce(guess.read_by, mapping.statement_id)
    WHERE (source.id IN (SELECT id FROM way) OR holder.id IN (SELECT id FROM way))
      AND NOT EXISTS (
          SELECT FROM lineage_store.transformation AS sure
          WHERE (sure.source_id, sure.target_id) = (guess.source_id, guess.target_id)
            AND NOT sure.guessed
      )
    GROUP BY target.name, statement.file, statement.line
$$;
