-- One row per primitive transformation (paper, definition 3), locals bypassed.
CREATE OR REPLACE VIEW lineage.transformations AS
SELECT source.name::text AS source, target.name::text AS target,
       way.weight::double precision AS weight,
       lineage_store.kind_name(way.kind) AS kind,
       lineage_store.role_name(way.role) AS role,
       expression.text::text AS expression, statement.file::text AS file,
       (expression.line + statement.shift)::integer AS line,
       source_table.name::text AS source_table, target_table.name::text AS target_table,
       mapping.statement_id::bigint AS statement_id, way.via::text AS via,
       way.read_by::bigint AS read_by, way.guessed::boolean AS guessed,
       statement.routine::text AS routine
FROM lineage_store.transformation AS way
LEFT JOIN lineage_store.node AS source ON source.id = way.source_id
JOIN lineage_store.node AS target ON target.id = way.target_id
LEFT JOIN lineage_store.node AS source_table ON source_table.id = source.table_id
LEFT JOIN lineage_store.node AS target_table ON target_table.id = target.table_id
JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (way.unit_id, way.mapping_no)
LEFT JOIN lineage_store.placed_statement AS statement ON statement.id = mapping.statement_id
LEFT JOIN lineage_store.expression
    ON (expression.unit_id, expression.no) = (way.unit_id, way.expression_no);

COMMENT ON VIEW lineage.transformations IS
    'One row per source column, target column and mapping, with the expression that joins them. A '
    'mapping is a statement, or a branch of one, that writes a table. A variable or temporary '
    'table is replaced by the columns that fill it.';
COMMENT ON COLUMN lineage.transformations.source IS
    'The column or file that is read. NULL for a constant.';
COMMENT ON COLUMN lineage.transformations.target IS 'The column or file that is written.';
COMMENT ON COLUMN lineage.transformations.weight IS
    'The weight of the expression, from 0 for a constant to 1 for a copy.';
COMMENT ON COLUMN lineage.transformations.kind IS 'copy, derived, aggregate, window or constant.';
COMMENT ON COLUMN lineage.transformations.role IS
    'How the source is used: value, if the result is computed from it; condition, if a CASE or '
    'FILTER tests it; or window_key, if it partitions or orders a window or an aggregate.';
COMMENT ON COLUMN lineage.transformations.expression IS
    'The expression that fills the target. If that only names a column of a CTE or subquery, it '
    'is the expression of that column.';
COMMENT ON COLUMN lineage.transformations.file IS 'The file, relative to its source''s root.';
COMMENT ON COLUMN lineage.transformations.line IS 'The line of the expression.';
COMMENT ON COLUMN lineage.transformations.source_table IS 'The table, view or file of the source.';
COMMENT ON COLUMN lineage.transformations.target_table IS 'The table, view or file of the target.';
COMMENT ON COLUMN lineage.transformations.statement_id IS 'The id in lineage.statements.';
COMMENT ON COLUMN lineage.transformations.via IS
    'If the source arrives through a variable or temporary table, the last expression that '
    'changed it on the way.';
COMMENT ON COLUMN lineage.transformations.read_by IS
    'If the source arrives through a variable or temporary table, the id of the statement that '
    'first read it.';
COMMENT ON COLUMN lineage.transformations.guessed IS
    'True if the source is only one candidate of several, or is a column that its table''s '
    'definition lacks. It stays true when the value goes on through a variable or temporary '
    'table.';
COMMENT ON COLUMN lineage.transformations.routine IS
    'The routine, job or query that the statement is a part of, if any.';
