-- One row per column that holds an indicator, or whose name suggests so.
CREATE OR REPLACE VIEW lineage.indicator_columns AS
WITH held AS MATERIALIZED (SELECT * FROM lineage_store.inherited_measure)
SELECT held.indicator::text AS indicator, held.column_name::text AS column_name,
       held.basis::text AS basis, held.origin::text AS origin, held.caveat::text AS caveat
FROM held
UNION ALL
SELECT indicator.name, profiled.name, 'suggestion', NULL, NULL
FROM lineage_store.indicator
JOIN lineage_store.profiled_column AS profiled
    ON strpos(
           regexp_replace('_' || lower(profiled.sql_name) || '_', '\W', '_', 'g'),
           '_' || indicator.name || '_'
       ) > 0
WHERE profiled.is_number AND profiled.name NOT IN (SELECT held.column_name FROM held);

COMMENT ON VIEW lineage.indicator_columns IS
    'One row per column that holds an indicator, or whose name suggests that it does.';
COMMENT ON COLUMN lineage.indicator_columns.indicator IS 'The name in lineage.indicators.';
COMMENT ON COLUMN lineage.indicator_columns.column_name IS 'The column.';
COMMENT ON COLUMN lineage.indicator_columns.basis IS
    'How that is known: declared, if the model lists the column; copy or sum, if lineage shows it '
    'to be one; or suggestion, if only its name fits. No solution uses a suggestion.';
COMMENT ON COLUMN lineage.indicator_columns.origin IS 'The declared columns that it comes from.';
COMMENT ON COLUMN lineage.indicator_columns.caveat IS
    'Why it may hold other rows than its origin does.';
