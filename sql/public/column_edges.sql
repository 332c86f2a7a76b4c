-- One row per edge of rule R1.
CREATE OR REPLACE VIEW lineage.column_edges AS
SELECT source.name::text AS source, target.name::text AS target,
       edge.weight::double precision AS weight, edge.mappings::integer AS mappings,
       source_table.name::text AS source_table, target_table.name::text AS target_table,
       (guess.mappings = edge.mappings) IS TRUE AS guessed
FROM lineage_store.column_edge AS edge
JOIN lineage_store.node AS source ON source.id = edge.source_id
JOIN lineage_store.node AS target ON target.id = edge.target_id
LEFT JOIN lineage_store.node AS source_table ON source_table.id = source.table_id
LEFT JOIN lineage_store.node AS target_table ON target_table.id = target.table_id
LEFT JOIN (
    SELECT source_id, target_id, count(*) AS mappings
    FROM lineage_store.transformation
    WHERE guessed
    GROUP BY source_id, target_id
) AS guess ON (guess.source_id, guess.target_id) = (edge.source_id, edge.target_id);

COMMENT ON VIEW lineage.column_edges IS
    'One row per pair of columns of which the first feeds the second directly.';
COMMENT ON COLUMN lineage.column_edges.source IS 'The column that is read.';
COMMENT ON COLUMN lineage.column_edges.target IS 'The column that is written.';
COMMENT ON COLUMN lineage.column_edges.weight IS
    'How close the target is to a copy of the source, from 0 to 1. If several mappings give the '
    'edge, it is the largest of their weights.';
COMMENT ON COLUMN lineage.column_edges.mappings IS
    'How many mappings give this edge. A mapping is a statement, or a branch of one, that writes '
    'a table.';
COMMENT ON COLUMN lineage.column_edges.source_table IS 'The table, view or file of the source.';
COMMENT ON COLUMN lineage.column_edges.target_table IS 'The table, view or file of the target.';
COMMENT ON COLUMN lineage.column_edges.guessed IS
    'True if the source is guessed in every one of its mappings; see lineage.transformations.';
