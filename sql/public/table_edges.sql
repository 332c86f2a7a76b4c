-- One row per edge between tables, by R2 and R3.
CREATE OR REPLACE VIEW lineage.table_edges AS
SELECT source.name::text AS source, target.name::text AS target, edge.kind::text AS kind,
       edge.weight::double precision AS weight
FROM lineage_store.table_edge AS edge
JOIN lineage_store.node AS source ON source.id = edge.source_id
JOIN lineage_store.node AS target ON target.id = edge.target_id;

COMMENT ON VIEW lineage.table_edges IS 'One row per pair of tables and kind of edge between them.';
COMMENT ON COLUMN lineage.table_edges.source IS 'The table, view or file that is read.';
COMMENT ON COLUMN lineage.table_edges.target IS 'The table, view or file that is written.';
COMMENT ON COLUMN lineage.table_edges.kind IS
    'data: values flow. filter: the source decides which rows there are.';
COMMENT ON COLUMN lineage.table_edges.weight IS
    'For data, the mean weight of the column edges. For filter, the mean of two weights in one '
    'statement: that of its heaviest filter column, and that of its heaviest expression.';
