-- One row per index to drop, concurrently, before a load of p_code_bytes of packed code.
--
-- A store that holds little, such as the example, is quick to read without indexes, and a large
-- load is then as quick as a first one. A table in use is left alone, as the drop would wait.
CREATE OR REPLACE FUNCTION lineage_store.spare_indexes(p_code_bytes bigint)
RETURNS SETOF text LANGUAGE sql VOLATILE AS $$
    SELECT class.relname::text
    FROM pg_catalog.pg_class AS class
    JOIN pg_catalog.pg_index AS built ON built.indexrelid = class.oid
    WHERE class.relnamespace = 'lineage_store'::regnamespace
      AND (class.relname LIKE 'abandoned\_%'
           OR class.relname::text IN (SELECT name FROM lineage_store.bulk_index)
              AND p_code_bytes > 500000
              AND pg_relation_size('lineage_store.node') < 1000000
              AND pg_relation_size('lineage_store.transformation') < 1000000)
      AND built.indrelid NOT IN (
          SELECT held.relation FROM pg_catalog.pg_locks AS held WHERE held.relation IS NOT NULL
      )
$$;
