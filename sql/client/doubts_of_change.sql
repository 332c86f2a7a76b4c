-- One row per reason to doubt the list of what a change to a node would break.
--
-- Code that writes the node would break too, so it counts beside what lies downstream.
SELECT name, reason, file, line, kind, cure
FROM (
    SELECT false AS writes, *
    FROM lineage._doubts_about(ARRAY[%(node)s::text], 'downstream', 'impact') WITH ORDINALITY
    UNION ALL
    SELECT true, *
    FROM lineage._doubts_about(ARRAY[%(node)s::text], 'upstream') WITH ORDINALITY
    WHERE kind <> 'guess' AND name = (SELECT found.name FROM lineage.find(%(node)s) AS found)
) AS doubt
ORDER BY writes, ordinality
