-- One row per column and level that contains at least p_least of the column's values (paper, §3).
-- A column's own level is the one that fits best. Dates also match the periods that they fall in.
CREATE OR REPLACE FUNCTION lineage_store.level_matches(p_least double precision)
RETURNS TABLE (
    column_name text, level text, period text, containment double precision, is_own boolean,
    is_cut boolean, members bigint
) LANGUAGE sql STABLE SET jit = off AS $$
    WITH matches AS (
        SELECT sketch.column_name, level.name AS level, sketch.period, sketch.members,
               shared.hashes::double precision / cardinality(sketch.hashes) AS containment,
               coalesce(sketch.grain < known.grain, false) AS is_cut, known.grain,
               known.members AS level_members
        FROM lineage_store.column_signature AS sketch
        CROSS JOIN LATERAL (
            SELECT level_hash.level_id, count(*) AS hashes FROM lineage_store.level_hash
            WHERE level_hash.hash = ANY (sketch.hashes) GROUP BY level_hash.level_id
        ) AS shared
        JOIN lineage_store.level ON level.id = shared.level_id
        JOIN lineage_store.level_signature AS known ON known.level = level.name
        -- The first days of months are days too, but a table of them is not one of days.
        WHERE CASE WHEN sketch.grain IS NULL OR known.period IS NULL THEN sketch.period IS NULL
                   ELSE sketch.period = known.period AND sketch.grain <= known.grain END
          AND sketch.column_name NOT IN (
              SELECT measure.column_name FROM lineage_store.inherited_measure AS measure
          )
    )
    SELECT matches.column_name, matches.level, matches.period, matches.containment,
           1 = row_number() OVER (
               PARTITION BY matches.column_name
               ORDER BY matches.is_cut, matches.grain, matches.containment DESC,
                        matches.level_members, matches.level
           ),
           matches.is_cut, matches.members
    FROM matches
    WHERE matches.containment >= p_least
$$;
