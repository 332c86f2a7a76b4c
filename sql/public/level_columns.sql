-- One row per profiled table and level that its rows can be grouped by.
CREATE OR REPLACE VIEW lineage.level_columns AS
SELECT placed.table_name::text AS table_name, placed.level::text AS level,
       placed.column_name::text AS column_name,
       placed.containment::double precision AS containment,
       (NOT placed.is_own)::boolean AS rolled_up
FROM lineage_store.table_level AS placed;

COMMENT ON VIEW lineage.level_columns IS
    'One row per profiled table and level that its rows can be grouped by.';
COMMENT ON COLUMN lineage.level_columns.table_name IS 'The table or view in the warehouse.';
COMMENT ON COLUMN lineage.level_columns.level IS 'Such as geo.country.';
COMMENT ON COLUMN lineage.level_columns.column_name IS 'The column that gives the level.';
COMMENT ON COLUMN lineage.level_columns.containment IS
    'The estimated share of the column''s distinct values that are members of its own level.';
COMMENT ON COLUMN lineage.level_columns.rolled_up IS
    'True if the column holds a finer level, such as cities, which must be rolled up to this one.';
