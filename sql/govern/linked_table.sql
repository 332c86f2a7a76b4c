-- One row per table or view, and whether it has any edge.
CREATE OR REPLACE VIEW lineage_store.linked_table AS
SELECT node.name, node.kind, holder.name AS schema_name,
       node.id IN (
           SELECT source_id FROM lineage_store.table_edge
           UNION
           SELECT target_id FROM lineage_store.table_edge
       ) AS is_linked
FROM lineage_store.node JOIN lineage_store.node AS holder ON holder.id = node.parent_id
WHERE node.kind IN ('table', 'view');
