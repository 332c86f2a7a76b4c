-- One row per connection that a source's packages use, and place that it leads to.
CREATE OR REPLACE VIEW lineage.connections AS
SELECT DISTINCT ON (1, 2, 3, 4, 5)
       source.name::text AS source_name, used.name::text AS name, used.dialect::text AS dialect,
       used.database_name::text AS database_name, used.schema_name::text AS schema_name,
       used.mapped_by::text AS mapped_by, used.file::text AS file, used.line::integer AS line
FROM lineage_store.connection AS used
JOIN lineage_store.unit ON unit.id = used.unit_id
JOIN lineage_store.source ON source.id = unit.source_id
ORDER BY 1, 2, 3, 4, 5, 7, 8;

COMMENT ON VIEW lineage.connections IS
    'One row per connection that the packages and reports of a source use, and where it leads.';
COMMENT ON COLUMN lineage.connections.source_name IS 'The source.';
COMMENT ON COLUMN lineage.connections.name IS
    'The connection''s name, as the package spells it and as --connection takes it.';
COMMENT ON COLUMN lineage.connections.dialect IS 'The dialect that its SQL is read in.';
COMMENT ON COLUMN lineage.connections.database_name IS
    'The database that it leads to. NULL means that of the source.';
COMMENT ON COLUMN lineage.connections.schema_name IS
    'The schema that it leads to. NULL means the search path of the source.';
COMMENT ON COLUMN lineage.connections.mapped_by IS
    'What says where it leads: package, or option for --connection. NULL if neither does, in '
    'which case its tables may be in the wrong schema.';
COMMENT ON COLUMN lineage.connections.file IS 'The first file that uses it.';
COMMENT ON COLUMN lineage.connections.line IS 'The line of a step that uses it.';
