-- One row per column that the model says holds an indicator, named as the profile would name it.
CREATE OR REPLACE VIEW lineage_store.declared_measure AS
SELECT DISTINCT indicator.name AS indicator,
       coalesce(exact.name, shortened.name, plain.name) COLLATE "C" AS column_name
FROM lineage_store.indicator
CROSS JOIN unnest(indicator.columns) AS typed (name)
CROSS JOIN lower(replace(typed.name, '"', '')) AS plain (name)
LEFT JOIN lineage_store.warehouse ON starts_with(plain.name, warehouse.database_name || '.')
LEFT JOIN lineage_store.profiled_column AS exact ON exact.name = typed.name
LEFT JOIN lineage_store.profiled_column AS shortened
    ON shortened.name = substr(plain.name, length(warehouse.database_name) + 2);
