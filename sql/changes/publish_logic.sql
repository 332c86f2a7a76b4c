-- Records how a load has changed the logic of objects that are there both before and after it. This
-- is the one comparison behind lineage.logic_changes and `dwlineage check`. See remember_logic.
--
-- Statements are compared by their gists, wherever they stand. Of those that differ, the expressions
-- and filters are compared, and the statement itself is recorded unless those account for it all.
-- A step of an ETL package has no gist, so it is compared by its expressions and filters alone.
CREATE OR REPLACE PROCEDURE lineage_store.publish_logic(p_load integer)
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    v_units integer[];
BEGIN
    IF to_regclass('pg_temp.rewritten') IS NULL THEN
        RETURN;
    END IF;
    v_units := ARRAY(SELECT unit_id FROM pg_temp.rewritten);
    CREATE TEMP TABLE new_logic AS SELECT * FROM lineage_store.logic_of(v_units);
    ANALYZE pg_temp.old_logic, pg_temp.new_logic, pg_temp.old_detail, pg_temp.old_subject;
    -- A store from before there were gists has only the text.
    UPDATE pg_temp.old_logic AS old SET gist = new.gist
    FROM pg_temp.new_logic AS new WHERE old.gist IS NULL AND old.sql = new.sql;
    -- Release 0.1.0 kept the rows of data that are now passed over. They were never logic.
    IF EXISTS (SELECT FROM pg_temp.rewritten WHERE has_new_parser) THEN
        WITH passed_over AS (
            DELETE FROM pg_temp.new_logic WHERE sql LIKE '%/* rows of data */%' RETURNING subject
        )
        DELETE FROM pg_temp.old_logic
        WHERE subject IN (TABLE passed_over) AND sql ~* '^(insert|replace)\s.*\mvalues?\M'
          AND NOT EXISTS (
              SELECT FROM pg_temp.new_logic AS kept
              WHERE kept.sql = old_logic.sql AND kept.sql NOT LIKE '%/* rows of data */%'
          );
    END IF;

    CREATE TEMP TABLE differing AS
    WITH counted AS (
        SELECT *, row_number() OVER (PARTITION BY is_new, subject, gist ORDER BY file, line) AS copy
        FROM (
            SELECT *, false AS is_new FROM pg_temp.old_logic
            UNION ALL
            SELECT *, true FROM pg_temp.new_logic
        ) AS either
    ),
    matched AS (
        SELECT *, count(gist) OVER (PARTITION BY subject, gist, copy) = 2 AS is_same FROM counted
    )
    SELECT * FROM matched
    WHERE NOT is_same AND CASE WHEN is_new
        THEN subject IN (TABLE pg_temp.old_subject) OR EXISTS (
            SELECT FROM lineage_store.node
            JOIN lineage_store.declaration ON declaration.node_id = node.id
            WHERE node.name = subject AND declaration.unit_id <> ALL (v_units)
        )
        ELSE subject IN (SELECT kept.subject FROM pg_temp.new_logic AS kept)
            OR EXISTS (SELECT FROM lineage_store.node WHERE node.name = subject)
    END;
    ANALYZE pg_temp.differing;

    WITH detail AS (
        SELECT differing.is_new, differing.statement_id, differing.file, either.kind, either.text,
               either.line, coalesce(either.name, differing.subject) AS name,
               hashtextextended(lineage_store.bare_sql(either.text), 0) AS gist
        FROM (
            SELECT *, false AS is_new FROM pg_temp.old_detail
            UNION ALL
            SELECT *, true FROM lineage_store.details_of(v_units)
        ) AS either
        JOIN pg_temp.differing USING (is_new, statement_id)
        -- A package that an older release read has no steps or filters to compare with.
        WHERE differing.gist IS NOT NULL OR either.kind = 'expression'
           OR EXISTS (SELECT FROM pg_temp.old_detail WHERE kind <> 'expression')
    ),
    changed_detail AS (
        SELECT * FROM (
            SELECT *, bool_or(is_new) OVER alike AND bool_or(NOT is_new) OVER alike AS is_same
            FROM detail WINDOW alike AS (PARTITION BY name, kind, gist)
        ) AS matched
        WHERE NOT is_same
    ),
    remainder AS (
        SELECT differing.*, lineage_store.without_parts(differing.sql, parts.texts) AS rest,
               parts.texts IS NOT NULL AS has_details
        FROM pg_temp.differing
        LEFT JOIN (
            SELECT is_new, statement_id, array_agg(text) FROM changed_detail GROUP BY 1, 2
        ) AS parts (is_new, statement_id, texts) USING (is_new, statement_id)
        WHERE differing.gist IS NOT NULL
    ),
    changed_statement AS (
        SELECT * FROM (
            SELECT *, sum(CASE WHEN is_new THEN 1 ELSE -1 END) OVER alike = 0
                      AND bool_or(has_details) OVER alike AS is_explained
            FROM remainder WINDOW alike AS (PARTITION BY subject, rest)
        ) AS matched
        WHERE NOT is_explained
    )
    INSERT INTO lineage_store.logic_change (load_id, is_new, name, kind, text, gist, file, line)
    (
        SELECT DISTINCT ON (is_new, name, kind, gist)
               p_load, is_new, name, kind, text, gist, file, line
        FROM changed_detail ORDER BY is_new, name, kind, gist, file, line
    )
    UNION ALL
    SELECT p_load, is_new, subject, 'statement', sql, gist, file, line FROM changed_statement;

    DROP TABLE pg_temp.rewritten, pg_temp.old_logic, pg_temp.old_detail, pg_temp.old_subject,
        pg_temp.new_logic, pg_temp.differing;
END
$$;
