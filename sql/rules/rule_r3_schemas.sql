-- R3 (paper §4.1): table edges rolled up, kind by kind, to edges between schemas.
CREATE OR REPLACE VIEW lineage_store.rule_r3_schemas AS
SELECT source.parent_id AS source_id, target.parent_id AS target_id,
       avg(edge.weight::numeric(14, 12))::double precision AS weight, edge.kind
FROM lineage_store.table_edge AS edge
JOIN lineage_store.node AS source ON source.id = edge.source_id
JOIN lineage_store.node AS target ON target.id = edge.target_id
WHERE source.parent_id <> target.parent_id
GROUP BY source.parent_id, target.parent_id, edge.kind;
