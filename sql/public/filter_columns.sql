-- One row per filter (paper, definition 4) and target table.
CREATE OR REPLACE VIEW lineage.filter_columns AS
SELECT source.name::text AS source, target.name::text AS target,
       max(filter.weight)::double precision AS weight,
       source_table.name::text AS source_table, target.name::text AS target_table
FROM lineage_store.mapping_filter AS filter
JOIN lineage_store.node AS source ON source.id = filter.source_id
JOIN lineage_store.node AS target ON target.id = filter.target_id
JOIN lineage_store.node AS source_table ON source_table.id = source.table_id
GROUP BY source.name, target.name, source_table.name;

COMMENT ON VIEW lineage.filter_columns IS
    'One row per table and column that decides which rows the table has, as in a join or a WHERE '
    'clause.';
COMMENT ON COLUMN lineage.filter_columns.source IS
    'The column. If a statement reads a table but none of its columns, as count(*) does, it is '
    'that table.';
COMMENT ON COLUMN lineage.filter_columns.target IS 'The table whose rows it decides.';
COMMENT ON COLUMN lineage.filter_columns.weight IS
    '1 if the column is tested as it is, and less if it is inside an expression. Of several '
    'tests, the largest weight counts.';
COMMENT ON COLUMN lineage.filter_columns.source_table IS 'The table of the source.';
COMMENT ON COLUMN lineage.filter_columns.target_table IS 'The same as target.';
