-- One row per indicator of the model.
CREATE OR REPLACE VIEW lineage.indicators AS
SELECT indicator.name::text AS name, indicator.unit::text AS unit,
       indicator.aggregate::text AS aggregate, indicator.formula::text AS formula,
       ARRAY(
           SELECT derived.text FROM lineage_store.formula AS derived
           WHERE derived.indicator = indicator.name
             AND NOT lineage_store.is_plain_formula(derived.no)
           ORDER BY derived.no
       )::text[] AS formulas
FROM lineage_store.indicator;

COMMENT ON VIEW lineage.indicators IS 'One row per indicator that the model defines or uses.';
COMMENT ON COLUMN lineage.indicators.name IS 'In lower case.';
COMMENT ON COLUMN lineage.indicators.unit IS 'As the model gives it.';
COMMENT ON COLUMN lineage.indicators.aggregate IS
    'How its values are aggregated. Only a sum can be rolled up to a coarser level.';
COMMENT ON COLUMN lineage.indicators.formula IS 'As the model gives it.';
COMMENT ON COLUMN lineage.indicators.formulas IS
    'Its own formula, and those that are derived from the formulas of other indicators.';
