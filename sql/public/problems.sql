-- One row per statement or file that needs a look.
CREATE OR REPLACE VIEW lineage.problems AS
SELECT problem.*, (
    SELECT known.cause FROM lineage_store.problem_causes AS known
    WHERE problem.status || ': ' || problem.error ~ known.pattern
    ORDER BY known.no LIMIT 1
)::text AS cause
FROM (
    SELECT source.name::text AS source_name, statement.file::text AS file,
           statement.line::integer AS line, statement.routine::text AS routine,
           CASE WHEN statement.status IN ('partial', 'failed') THEN statement.status::text
                ELSE 'clash' END AS status,
           statement.error::text AS error, statement.sql::text AS sql,
           statement.id::bigint AS statement_id, known.since_load::integer AS since_load
    FROM lineage_store.placed_statement AS statement
    JOIN lineage_store.source ON source.id = statement.source_id
    LEFT JOIN lineage_store.known_problem AS known ON known.key
        = lineage_store.problem_key(source.name, statement.file, statement.status, statement.sql)
    WHERE statement.error IS NOT NULL
    UNION ALL
    -- These are no known_problem, so they raise no alert.
    SELECT source.name::text, statement.file::text, statement.line::integer, statement.routine::text,
           'undeclared', 'no definition has ' || lacking.names, statement.sql::text,
           statement.id::bigint, NULL
    FROM (
        SELECT statement_id, string_agg(name, ', ' ORDER BY name) AS names
        FROM lineage_store.undeclared
        GROUP BY statement_id
    ) AS lacking
    JOIN lineage_store.placed_statement AS statement ON statement.id = lacking.statement_id
    JOIN lineage_store.source ON source.id = statement.source_id
    WHERE statement.error IS NULL
    UNION ALL
    SELECT source.name::text, file.path::text, 1, NULL, file.status::text, file.reason::text, '', NULL,
           NULL
    FROM lineage_store.file
    JOIN lineage_store.source ON source.id = file.source_id
    WHERE file.status = 'unsupported'
) AS problem;

COMMENT ON VIEW lineage.problems IS
    'One row per statement or file that needs attention. A statement is listed if it was not '
    'fully understood, defines an object differently from another, or uses a column that its '
    'table''s definition lacks. A file is listed if it is of a kind that can carry data flow and '
    'is not read.';
COMMENT ON COLUMN lineage.problems.source_name IS 'The source that it was loaded with.';
COMMENT ON COLUMN lineage.problems.file IS 'The file, relative to its source''s root.';
COMMENT ON COLUMN lineage.problems.line IS 'The line on which it starts.';
COMMENT ON COLUMN lineage.problems.routine IS 'The routine that it is inside, if any.';
COMMENT ON COLUMN lineage.problems.status IS
    'partial, if some lineage is missing or guessed. failed, if it was not read. clash, if '
    'another definition of the object wins. undeclared, if it uses a column that no definition '
    'has. unsupported, for a file. The last three do not lower the parse rate.';
COMMENT ON COLUMN lineage.problems.error IS 'The reason.';
COMMENT ON COLUMN lineage.problems.sql IS 'Its text, without passwords.';
COMMENT ON COLUMN lineage.problems.statement_id IS 'The id in lineage.statements. NULL for a file.';
COMMENT ON COLUMN lineage.problems.since_load IS
    'The id of the load in which the problem first appeared. NULL for undeclared and unsupported, '
    'which raise no alert.';
COMMENT ON COLUMN lineage.problems.cause IS
    'The kind of fault, by which `dwlineage problems` groups them. Its wording may change.';
