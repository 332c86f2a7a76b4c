-- One row per column, tag and tagged object that the tag comes from.
--
-- A tag follows the stored flows, not the edges, since a function that stops it may stand before a
-- local. There calls could mix, so it leaves the locals only where R1 has an edge too.
CREATE OR REPLACE VIEW lineage.tagged AS
WITH RECURSIVE marked AS (
    SELECT named.name COLLATE "default" AS origin, named.tag, named.cleared, part.id
    FROM lineage_store.named_by_tag AS named
    CROSS JOIN LATERAL (
        SELECT named.id WHERE named.kind = 'column'
        UNION ALL
        SELECT node.id FROM lineage_store.node
        WHERE node.parent_id = named.id AND node.kind = 'column'
        UNION ALL
        SELECT node.id
        FROM lineage_store.node AS holder JOIN lineage_store.node ON node.parent_id = holder.id
        WHERE holder.parent_id = named.id AND node.kind = 'column'
    ) AS part
),
open_step AS MATERIALIZED (
    SELECT flow.source_id, flow.target_id, flow.kind = lineage_store.kind_code('copy') AS copies
    FROM lineage_store.flow
    WHERE NOT flow.through && ARRAY(SELECT lower(name) FROM lineage.tag_stopping_functions)
    UNION
    SELECT step.source_id, step.target_id, true FROM lineage_store.local_step AS step
    WHERE step.inward IS NOT NULL
),
reached (node_id, column_id, tag, origin, is_start, is_copy) AS (
    SELECT marked.id, marked.id, marked.tag, marked.origin, true, true FROM marked
    WHERE NOT marked.cleared
      AND (marked.id, marked.tag) NOT IN (SELECT id, tag FROM marked WHERE cleared)
    UNION  -- Discarding rows already seen is what ends a cycle.
    SELECT step.target_id,
           CASE WHEN lineage_store.is_lasting(step.target_id) THEN step.target_id
                ELSE reached.column_id END,
           reached.tag, reached.origin, false, reached.is_copy AND step.copies
    FROM reached
    JOIN open_step AS step ON step.source_id = reached.node_id
    WHERE (step.target_id, reached.tag) NOT IN (SELECT id, tag FROM marked WHERE cleared)
      AND (lineage_store.is_local(step.target_id) OR EXISTS (
          SELECT FROM lineage_store.column_edge AS edge
          WHERE (edge.source_id, edge.target_id) = (reached.column_id, step.target_id)
      ))
)
SELECT node.name::text AS name, reached.tag::text AS tag, reached.origin::text AS origin,
       CASE WHEN bool_or(reached.is_start) THEN 'tagged'
            WHEN bool_or(reached.is_copy) THEN 'copy' ELSE 'derived' END AS kind
FROM reached
JOIN lineage_store.node ON node.id = reached.node_id
GROUP BY node.name, reached.tag, reached.origin;

COMMENT ON VIEW lineage.tagged IS
    'One row per column, tag that it carries, and object from which it has that tag.';
COMMENT ON COLUMN lineage.tagged.name IS 'The column.';
COMMENT ON COLUMN lineage.tagged.tag IS 'The tag.';
COMMENT ON COLUMN lineage.tagged.origin IS 'The column, table or schema that was tagged by hand.';
COMMENT ON COLUMN lineage.tagged.kind IS
    'tagged, if the column is the origin or a part of it. copy, if the origin''s values reach it '
    'unchanged by at least one way. derived, if every way computes something from them.';
