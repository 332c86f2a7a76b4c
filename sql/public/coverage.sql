-- One row per schema that has tables or views.
CREATE OR REPLACE VIEW lineage.coverage AS
SELECT schema_name::text AS schema_name, count(*)::integer AS tables,
       (count(*) FILTER (WHERE is_linked))::integer AS covered,
       avg(is_linked::integer)::double precision AS coverage
FROM lineage_store.linked_table
GROUP BY schema_name;

COMMENT ON VIEW lineage.coverage IS 'One row per schema, with how much of it has lineage.';
COMMENT ON COLUMN lineage.coverage.schema_name IS 'The schema.';
COMMENT ON COLUMN lineage.coverage.tables IS 'How many tables and views it has.';
COMMENT ON COLUMN lineage.coverage.covered IS 'How many of them have a data or filter edge.';
COMMENT ON COLUMN lineage.coverage.coverage IS 'Their share, from 0 to 1.';
