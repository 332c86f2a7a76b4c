-- Keeps, for publish_logic, the logic of the units whose code a load is about to replace or take
-- away. Those to be read again have no parser. A source's first load has nothing to be compared with.
--
-- p_same_files is NULL unless another version of the parser read the source last. Then it lists the
-- files that have not changed, and so are not compared.
CREATE OR REPLACE PROCEDURE lineage_store.remember_logic(
    p_source integer, p_gone integer[], p_same_files text[]
)
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    v_units integer[] := ARRAY(
        SELECT id FROM lineage_store.unit
        WHERE source_id = p_source AND (parser = '' OR id = ANY (p_gone))
          AND path <> ALL (coalesce(p_same_files, '{}'))
    );
BEGIN
    IF v_units = '{}' OR NOT EXISTS (
        SELECT FROM lineage_store.unit WHERE source_id = p_source AND answers <> ''
    ) THEN
        RETURN;
    END IF;
    CREATE TEMP TABLE rewritten ON COMMIT DROP AS
    SELECT unnest(v_units) AS unit_id, p_same_files IS NOT NULL AS has_new_parser;
    CREATE TEMP TABLE old_logic ON COMMIT DROP AS SELECT * FROM lineage_store.logic_of(v_units);
    CREATE TEMP TABLE old_detail ON COMMIT DROP AS SELECT * FROM lineage_store.details_of(v_units);
    CREATE TEMP TABLE old_subject ON COMMIT DROP AS
    SELECT name FROM lineage_store.declaration WHERE unit_id = ANY (v_units) AND kind <> 'column'
    UNION
    SELECT subject FROM pg_temp.old_logic;
END
$$;
