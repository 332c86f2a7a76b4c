-- One row per table or view that has no edge.
CREATE OR REPLACE VIEW lineage.uncovered AS
SELECT name::text AS name, kind::text AS kind, schema_name::text AS schema_name
FROM lineage_store.linked_table
WHERE NOT is_linked;

COMMENT ON VIEW lineage.uncovered IS 'One row per table or view with no edge in or out.';
COMMENT ON COLUMN lineage.uncovered.name IS 'The table or view.';
COMMENT ON COLUMN lineage.uncovered.kind IS 'table or view.';
COMMENT ON COLUMN lineage.uncovered.schema_name IS 'Its schema.';
