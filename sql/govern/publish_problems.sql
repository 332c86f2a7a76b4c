-- Remembers the load with which each problem came.
CREATE OR REPLACE PROCEDURE lineage_store.publish_problems(p_load integer)
LANGUAGE sql AS $$
    WITH present AS (
        SELECT DISTINCT lineage_store.problem_key(
            source.name, statement.file, statement.status, statement.sql
        ) AS key
        FROM lineage_store.statement
        JOIN lineage_store.unit ON unit.id = statement.unit_id
        JOIN lineage_store.source ON source.id = unit.source_id
        WHERE statement.error IS NOT NULL
    ),
    mended AS (DELETE FROM lineage_store.known_problem WHERE key NOT IN (SELECT key FROM present))
    INSERT INTO lineage_store.known_problem (key, since_load)
    SELECT key, p_load FROM present
    ON CONFLICT (key) DO NOTHING;
$$;
