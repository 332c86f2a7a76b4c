-- One row per reason to doubt the chain from a source to a target, which passes through some stops.
--
-- A guess counts if it is on the chain. A chain that was missed must leave what the source feeds
-- and join what feeds the target, so code that was not understood counts only if both sides have some.
WITH doubt AS MATERIALIZED (
    SELECT 'leaving' AS side, *
    FROM lineage._doubts_about(ARRAY[%(source)s::text], 'downstream') WITH ORDINALITY
    UNION ALL
    SELECT 'joining', *
    FROM lineage._doubts_about(ARRAY[%(target)s::text], 'upstream') WITH ORDINALITY
)
SELECT name, reason, file, line, kind, cure
FROM doubt
WHERE CASE WHEN kind = 'guess'
    THEN side = 'leaving' AND ARRAY[name, substring(name FROM '^(.*)[.]')] && %(stops)s::text[]
    ELSE (SELECT count(DISTINCT side) = 2 FROM doubt WHERE kind <> 'guess')
END
ORDER BY kind <> 'guess', side, ordinality
