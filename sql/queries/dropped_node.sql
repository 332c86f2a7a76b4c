-- One row per table or view that a script drops, and that is not defined again: neither by a file
-- later in natural order (V2, V10), nor by a later part of the same file.
CREATE OR REPLACE VIEW lineage_store.dropped_node AS
SELECT DISTINCT dropped.node_id
FROM lineage_store.dropped
JOIN lineage_store.unit AS dropper ON dropper.id = dropped.unit_id
WHERE NOT EXISTS (
    SELECT FROM lineage_store.declaration
    JOIN lineage_store.unit AS maker ON maker.id = declaration.unit_id
    WHERE declaration.node_id = dropped.node_id
      AND declaration.precedence >= lineage_store.precedence_code('superseded')
      AND (
          lineage_store.natural_order(declaration.file)
              > lineage_store.natural_order(dropped.file) COLLATE "C"
          OR (maker.source_id, maker.path) = (dropper.source_id, dropper.path)
              AND maker.id <> dropper.id
              AND declaration.line + maker.shift >= dropped.line + dropper.shift
      )
);
