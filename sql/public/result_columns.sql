-- One row per source of a column that a routine returns. Results are locals, and so in no graph.
CREATE OR REPLACE VIEW lineage.result_columns AS
SELECT routine.name::text AS routine, result.name::text AS name, source.name::text AS source,
       way.weight::double precision AS weight, lineage_store.kind_name(way.kind) AS kind,
       way.expression::text AS expression, statement.file::text AS file,
       (way.line + statement.shift)::integer AS line, way.statement_id::bigint AS statement_id
FROM lineage_store.node AS result
JOIN lineage_store.node AS routine ON routine.id = result.parent_id
CROSS JOIN LATERAL lineage_store.result_sources(result.id) AS way
JOIN lineage_store.placed_statement AS statement ON statement.id = way.statement_id
LEFT JOIN lineage_store.node AS source ON source.id = way.source_id
WHERE result.kind = 'result';

COMMENT ON VIEW lineage.result_columns IS
    'One row per source of a column in the rows that a procedure or a table function returns. '
    'Such a column is in no edge, but you can give its name to lineage.trail, '
    'lineage.predecessors and lineage.derivation.';
COMMENT ON COLUMN lineage.result_columns.routine IS 'The routine that returns the rows.';
COMMENT ON COLUMN lineage.result_columns.name IS
    'The routine''s name and the column''s, such as rpt.get_sales.total.';
COMMENT ON COLUMN lineage.result_columns.source IS
    'The column or file that is read. NULL for a constant or a count of rows.';
COMMENT ON COLUMN lineage.result_columns.weight IS
    'The weight of the expression, from 0 for a constant to 1 for a copy.';
COMMENT ON COLUMN lineage.result_columns.kind IS 'copy, derived, aggregate, window or constant.';
COMMENT ON COLUMN lineage.result_columns.expression IS 'The entry of the select list.';
COMMENT ON COLUMN lineage.result_columns.file IS 'The file, relative to its source''s root.';
COMMENT ON COLUMN lineage.result_columns.line IS 'The line of the expression.';
COMMENT ON COLUMN lineage.result_columns.statement_id IS 'The id in lineage.statements.';
