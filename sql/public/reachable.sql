-- One row per pair in the closure of the lineage graph (paper §4.2), or by walking where that is
-- over its budget. Dep is joined to DepC twice over, so that an index serves either end.
CREATE OR REPLACE VIEW lineage.reachable AS
SELECT DISTINCT source.name::text AS source, target.name::text AS target
FROM lineage_store.closure_node AS node
JOIN lineage_store.closure_depc AS depc ON depc.depc_id = node.depc_id
JOIN lineage_store.closure_dep AS dep
    ON dep.dep_id = ANY (depc.dep_ids) AND depc.dep_ids @> ARRAY[dep.dep_id]
JOIN lineage_store.node AS source ON source.id = dep.node_id
JOIN lineage_store.node AS target ON target.id = node.node_id
WHERE node.graph_id IN (1, 2) AND source.id <> target.id
UNION ALL
SELECT source.name::text, target.name::text
FROM lineage_store.node AS target
JOIN lineage_store.graph ON graph.id = CASE WHEN target.kind = 'column' THEN 1 ELSE 2 END
CROSS JOIN LATERAL lineage_store.walk(graph.id, ARRAY[target.id], true) AS upstream (id)
JOIN lineage_store.node AS source ON source.id = upstream.id
WHERE EXISTS (SELECT FROM lineage_store.graph WHERE NOT graph.is_closed)
  AND NOT graph.is_closed AND source.id <> target.id;

COMMENT ON VIEW lineage.reachable IS
    'One row per pair of columns, or of tables, that a path of data edges joins.';
COMMENT ON COLUMN lineage.reachable.source IS 'The column or table at the start of the path.';
COMMENT ON COLUMN lineage.reachable.target IS 'The column or table at its end.';
