-- One row per table or column that was read for its own sake, not to write a table.
-- A query that was not understood also counts as a use of whatever else has one of its words for
-- a name.
CREATE OR REPLACE VIEW lineage_store.last_use AS
WITH ran AS (
    SELECT shape_id, max(last_at) AS last_at FROM lineage_store.heeded_count GROUP BY shape_id
),
word AS (
    SELECT DISTINCT shape.id AS shape_id, word.text, ran.last_at
    FROM lineage_store.shape
    JOIN ran ON ran.shape_id = shape.id
    CROSS JOIN LATERAL (
        SELECT regexp_split_to_table(lower(shape.text), '[^\w$#]+')
        UNION ALL
        SELECT (regexp_matches(lower(shape.text), '["`[]([^]"`]+)', 'g'))[1]
    ) AS word (text)
    WHERE shape.error IS NOT NULL
)
SELECT used.node_id, max(used.last_at) AS used_at
FROM (
    SELECT touch.node_id, ran.last_at
    FROM lineage_store.shape_touch AS touch JOIN ran USING (shape_id)
    WHERE touch.mode = 'read' AND touch.feeds_id IS NULL
    UNION ALL
    SELECT node.id, word.last_at
    FROM word
    JOIN lineage_store.node ON lower(btrim(split_part(node.name, '.', -1), '"')) = word.text
    WHERE node.table_id IS NOT NULL AND NOT EXISTS (
        SELECT FROM lineage_store.shape_use AS use
        WHERE (use.shape_id, use.node_id) = (word.shape_id, node.table_id)
    )
) AS used
GROUP BY used.node_id;
