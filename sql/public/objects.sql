-- One row per lasting object.
CREATE OR REPLACE VIEW lineage.objects AS
SELECT node.name::text AS name, node.kind::text AS kind, parent.name::text AS parent,
       node.deduced::boolean AS deduced,
       coalesce(
           node.data_type,
           CASE WHEN node.position IS NOT NULL THEN lineage_store.copied_type(node.id) END
       )::text AS data_type,
       node.file::text AS file, node.line::integer AS line,
       node.id IN (SELECT node_id FROM lineage_store.doubted_node) AS partial,
       node.position::integer AS position,
       (SELECT said.text FROM lineage_store.held_description AS said
        WHERE said.node_id = node.id)::text AS description
FROM lineage_store.placed_node AS node
LEFT JOIN lineage_store.node AS parent ON parent.id = node.parent_id;

COMMENT ON VIEW lineage.objects IS
    'One row per object that the code defines or uses. Unique on name and kind.';
COMMENT ON COLUMN lineage.objects.name IS
    'In lower case and without quotes, such as dw.sales.gross. Files and scripts keep their paths.';
COMMENT ON COLUMN lineage.objects.kind IS
    'For data: database, schema, table, view, report, column, file, or result, which is a column '
    'that a routine returns. For code: package, routine, script, job (of an ETL tool) or query '
    '(of an application).';
COMMENT ON COLUMN lineage.objects.parent IS 'The name of the object that holds it.';
COMMENT ON COLUMN lineage.objects.deduced IS
    'True if no source defines it, and it is known from its uses only.';
COMMENT ON COLUMN lineage.objects.data_type IS
    'A column''s type, where DDL gives one. A column that a view or CREATE TABLE AS only copies '
    'has the type of its sources, if they agree.';
COMMENT ON COLUMN lineage.objects.file IS
    'The file that defines it; for a deduced object, one that uses it.';
COMMENT ON COLUMN lineage.objects.line IS 'The line in that file.';
COMMENT ON COLUMN lineage.objects.partial IS
    'True if a statement that writes the object, or a statement inside it, was not fully '
    'understood.';
COMMENT ON COLUMN lineage.objects.position IS
    'A column''s place among the known columns of its table, from 1. NULL if no definition has it.';
COMMENT ON COLUMN lineage.objects.description IS
    'What the code says of a table, view or column: by COMMENT, OPTIONS (description), the '
    'extended property MS_Description or Description, or a dbt manifest.';
