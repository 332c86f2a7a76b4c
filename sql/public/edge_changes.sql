-- One row per change of a column edge. An edge's row knows the load that made it as it is, so only
-- what has ended needs rows of its own.
CREATE OR REPLACE VIEW lineage.edge_changes AS
SELECT change.load_id::integer AS load_id, change.source::text AS source,
       change.target::text AS target,
       CASE WHEN change.old_weight IS NULL THEN 'added'
            WHEN change.new_weight IS NULL THEN 'removed'
            ELSE 'reweighted' END AS change,
       change.old_weight::double precision AS old_weight,
       change.new_weight::double precision AS new_weight
FROM (
    SELECT edge.since_load, source.name, target.name, edge.old_weight, edge.weight
    FROM lineage_store.column_edge AS edge
    JOIN lineage_store.node AS source ON source.id = edge.source_id
    JOIN lineage_store.node AS target ON target.id = edge.target_id
    UNION ALL
    SELECT since_load, source, target, old_weight, weight FROM lineage_store.past_edge
    UNION ALL
    SELECT until_load, source, target, weight, NULL FROM lineage_store.past_edge WHERE was_removed
) AS change (load_id, source, target, old_weight, new_weight)
WHERE change.load_id >= (SELECT min(load.id) FROM lineage_store.load);

COMMENT ON VIEW lineage.edge_changes IS
    'One row per column edge that a load added, removed or reweighted.';
COMMENT ON COLUMN lineage.edge_changes.load_id IS 'The id in lineage.loads.';
COMMENT ON COLUMN lineage.edge_changes.source IS 'The column that is read.';
COMMENT ON COLUMN lineage.edge_changes.target IS 'The column that is written.';
COMMENT ON COLUMN lineage.edge_changes.change IS 'added, removed or reweighted.';
COMMENT ON COLUMN lineage.edge_changes.old_weight IS 'The weight before. NULL if added.';
COMMENT ON COLUMN lineage.edge_changes.new_weight IS 'The weight after. NULL if removed.';
