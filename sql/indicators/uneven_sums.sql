-- A caveat if two tables are summed over different members of a dimension that was not asked for,
-- as when one has two years and the other one. It is judged on the finest level that they share.
CREATE OR REPLACE FUNCTION lineage_store.uneven_sums(p_tables text[], p_levels text[])
RETURNS text LANGUAGE sql STABLE AS $$
    WITH shared AS (
        SELECT DISTINCT ON (level.dimension) level.name,
               count(DISTINCT (signature.keys, sample.hashes)) > 1 AS differs
        FROM lineage_store.signature
        JOIN lineage_store.level ON signature.levels = ARRAY[level.name]
        JOIN lineage_store.signature_sample AS sample ON sample.signature_id = signature.id
        WHERE signature.table_name = ANY (p_tables)
          AND NOT EXISTS (
              SELECT FROM lineage_store.level AS asked
              WHERE asked.name = ANY (p_levels) AND asked.dimension = level.dimension
                AND asked.place <= level.place
          )
        GROUP BY level.name
        HAVING count(*) > 1
        ORDER BY level.dimension, level.place
    )
    SELECT 'the tables are summed over different members of '
           || string_agg(shared.name, ' and ' ORDER BY shared.name)
    FROM shared WHERE shared.differs
$$;
