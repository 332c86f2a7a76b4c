-- One row per edge between tables whose schemas the layer rules keep apart.
CREATE OR REPLACE VIEW lineage.layer_breaches AS
WITH forbidden AS MATERIALIZED (
    SELECT source.id AS source_id, target.id AS target_id,
           source.name AS source_schema, target.name AS target_schema
    FROM lineage_store.schema_edge AS edge
    JOIN lineage_store.node AS source ON source.id = edge.source_id
    JOIN lineage_store.node AS target ON target.id = edge.target_id
    JOIN lineage.layer_rules AS rule ON target.name ILIKE rule.schema_name
    GROUP BY source.id, target.id, source.name, target.name
    HAVING NOT bool_or(source.name ILIKE rule.may_read)
)
SELECT source.name::text AS source, target.name::text AS target,
       forbidden.source_schema::text AS source_schema,
       forbidden.target_schema::text AS target_schema, min(edge.kind)::text AS kind
FROM forbidden
JOIN lineage_store.node AS target ON target.parent_id = forbidden.target_id
JOIN lineage_store.table_edge AS edge ON edge.target_id = target.id
JOIN lineage_store.node AS source
    ON source.id = edge.source_id AND source.parent_id = forbidden.source_id
GROUP BY 1, 2, 3, 4;

COMMENT ON VIEW lineage.layer_breaches IS
    'One row per pair of tables of which one is filled from the other, although '
    'lineage.layer_rules do not allow that.';
COMMENT ON COLUMN lineage.layer_breaches.source IS 'The table that is read.';
COMMENT ON COLUMN lineage.layer_breaches.target IS 'The table that is filled from it.';
COMMENT ON COLUMN lineage.layer_breaches.source_schema IS 'The source''s schema.';
COMMENT ON COLUMN lineage.layer_breaches.target_schema IS 'The target''s schema.';
COMMENT ON COLUMN lineage.layer_breaches.kind IS 'data, or filter if no data flows.';

COMMENT ON TABLE lineage.layer_rules IS
    'One row per schema and other schema that it may read. A schema may always read itself, and '
    'one that has no row may read any. A change to its rows takes effect at once.';
COMMENT ON COLUMN lineage.layer_rules.schema_name IS 'A schema, or a LIKE pattern for several.';
COMMENT ON COLUMN lineage.layer_rules.may_read IS 'A schema, or a LIKE pattern for several.';
