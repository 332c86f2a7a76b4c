-- One row per edge between schemas, by R3.
CREATE OR REPLACE VIEW lineage.schema_edges AS
SELECT source.name::text AS source, target.name::text AS target, edge.kind::text AS kind,
       edge.weight::double precision AS weight
FROM lineage_store.schema_edge AS edge
JOIN lineage_store.node AS source ON source.id = edge.source_id
JOIN lineage_store.node AS target ON target.id = edge.target_id;

COMMENT ON VIEW lineage.schema_edges IS
    'One row per pair of schemas and kind of edge between their tables.';
COMMENT ON COLUMN lineage.schema_edges.source IS 'The schema that is read.';
COMMENT ON COLUMN lineage.schema_edges.target IS 'The schema that is written.';
COMMENT ON COLUMN lineage.schema_edges.kind IS
    'data: values flow. filter: the source decides which rows there are.';
COMMENT ON COLUMN lineage.schema_edges.weight IS 'The mean weight of the table edges of that kind.';
