-- One row per condition of a transformation (paper §4.4).
CREATE OR REPLACE VIEW lineage.conditions AS
SELECT source.name::text AS source, target.name::text AS target,
       lineage_store.condition_text(condition, tested.name, holder.name) AS condition,
       CASE condition.use WHEN 'read' THEN 'source' ELSE 'target' END AS side,
       tested.name::text AS column_name, condition.literals::text[] AS literals,
       statement.file::text AS file, statement.line::integer AS line,
       mapping.statement_id::bigint AS statement_id
FROM lineage_store.transformation AS way
JOIN lineage_store.node AS source ON source.id = way.source_id
JOIN lineage_store.node AS target ON target.id = way.target_id
JOIN lineage_store.condition
    ON (condition.unit_id, condition.mapping_no) = (way.unit_id, way.mapping_no)
JOIN lineage_store.node AS tested ON tested.id = condition.column_id
JOIN lineage_store.node AS holder ON holder.id = tested.table_id
JOIN lineage_store.mapping ON (mapping.unit_id, mapping.no) = (way.unit_id, way.mapping_no)
LEFT JOIN lineage_store.placed_statement AS statement ON statement.id = mapping.statement_id
WHERE CASE WHEN condition.use <> 'read' THEN condition.literals IS NOT NULL
           WHEN condition.source_id IS NULL THEN tested.table_id = source.table_id
           ELSE (condition.source_id, condition.target_id) = (way.source_id, way.target_id) END;

COMMENT ON VIEW lineage.conditions IS
    'One row per constant that limits the rows in which a source column reaches a target column. '
    'It is either a test that the source''s rows must pass, or a constant that is written into '
    'the same rows. The semantic option uses these to rule flows out.';
COMMENT ON COLUMN lineage.conditions.source IS 'The column that is read.';
COMMENT ON COLUMN lineage.conditions.target IS 'The column that is written.';
COMMENT ON COLUMN lineage.conditions.condition IS 'Such as itemid = 50862.';
COMMENT ON COLUMN lineage.conditions.side IS
    'source for a test on the rows that are read; target for a constant that is written.';
COMMENT ON COLUMN lineage.conditions.column_name IS 'The column that the condition is about.';
COMMENT ON COLUMN lineage.conditions.literals IS
    'The values that it may have, as they are written.';
COMMENT ON COLUMN lineage.conditions.file IS 'The file, relative to its source''s root.';
COMMENT ON COLUMN lineage.conditions.line IS 'The line on which the statement starts.';
COMMENT ON COLUMN lineage.conditions.statement_id IS 'The id in lineage.statements.';
