-- One row per source.
CREATE OR REPLACE VIEW lineage.sources AS
SELECT source.name::text AS name, counted.files::bigint AS files,
       counted.statements::bigint AS statements, counted.parse_rate::double precision AS parse_rate,
       (SELECT max(load.finished_at) FROM lineage_store.load
        WHERE load.source_name = source.name AND load.status = 'succeeded') AS loaded_at,
       request.fields ->> 'dialect' AS dialect, request.fields ->> 'schema' AS schema,
       ARRAY(SELECT json_array_elements_text(request.fields -> 'paths')) AS paths,
       request.fields ->> 'database' AS database
FROM lineage_store.source
-- A byte of a path that is no character is stored as half a surrogate pair, which PostgreSQL
-- refuses to read. It is shown as \xNN.
CROSS JOIN CAST(
    regexp_replace(
        source.request, E'(?<!\\\\ud[89ab]..)\\\\udc([0-9a-f]{2})', E'\\\\\\\\x\\1', 'g'
    ) AS json
) AS request (fields)
CROSS JOIN LATERAL (
    SELECT count(DISTINCT statement.file) AS files, count(*) AS statements,
           count(*) FILTER (WHERE statement.status = 'parsed')::double precision
               / nullif(count(*) FILTER (WHERE statement.status <> 'skipped'), 0) AS parse_rate
    FROM lineage_store.unit JOIN lineage_store.statement ON statement.unit_id = unit.id
    WHERE unit.source_id = source.id
) AS counted;

COMMENT ON VIEW lineage.sources IS
    'One row per source, which is a set of files or a database that is loaded under one name.';
COMMENT ON COLUMN lineage.sources.name IS 'Its name, which other views give as source_name.';
COMMENT ON COLUMN lineage.sources.files IS 'The number of its files that hold statements.';
COMMENT ON COLUMN lineage.sources.statements IS 'The number of its statements.';
COMMENT ON COLUMN lineage.sources.parse_rate IS
    'The share of its statements that were fully understood, from 0 to 1. Skipped statements are '
    'not counted.';
COMMENT ON COLUMN lineage.sources.loaded_at IS 'When its last successful load ended.';
COMMENT ON COLUMN lineage.sources.dialect IS
    'The dialect that it was loaded with. NULL if that of each file is guessed.';
COMMENT ON COLUMN lineage.sources.schema IS 'The search path that it was loaded with, if any.';
COMMENT ON COLUMN lineage.sources.paths IS 'Its files and folders, or the URL of its database.';
COMMENT ON COLUMN lineage.sources.database IS 'The database that it was loaded with, if any.';
