-- One row per defined object whose own name fits none of the patterns for its schema and kind.
CREATE OR REPLACE VIEW lineage.naming_breaches AS
WITH ruled AS (
    SELECT holder.id AS schema_id, rule.kind, rule.pattern
    FROM lineage.naming_rules AS rule
    JOIN lineage_store.node AS holder ON holder.name ILIKE rule.schema_name
    WHERE holder.kind = 'schema'
)
SELECT node.name::text AS name, node.kind::text AS kind,
       string_agg(DISTINCT ruled.pattern, ' or ' ORDER BY ruled.pattern)::text AS pattern,
       node.file::text AS file, node.line::integer AS line
FROM lineage_store.placed_node AS node
JOIN lineage_store.node AS holder ON holder.id = node.parent_id
JOIN ruled ON ruled.kind = node.kind
    AND ruled.schema_id = CASE holder.kind WHEN 'schema' THEN holder.id ELSE holder.parent_id END
WHERE NOT node.deduced AND node.name NOT LIKE '%.*'
GROUP BY node.name, node.kind, node.file, node.line
HAVING NOT bool_or(
    btrim(substr(node.name, length(holder.name) + 2), '"') COLLATE "default" ~* ruled.pattern
);

COMMENT ON VIEW lineage.naming_breaches IS
    'One row per object whose name fits none of the lineage.naming_rules for its schema and kind.';
COMMENT ON COLUMN lineage.naming_breaches.name IS 'The object.';
COMMENT ON COLUMN lineage.naming_breaches.kind IS 'table, view, column or routine.';
COMMENT ON COLUMN lineage.naming_breaches.pattern IS 'The patterns that it should fit.';
COMMENT ON COLUMN lineage.naming_breaches.file IS 'The file that defines it.';
COMMENT ON COLUMN lineage.naming_breaches.line IS 'The line in that file.';

COMMENT ON TABLE lineage.naming_rules IS
    'One row per rule for the names of a schema''s objects. A change to its rows takes effect at '
    'once.';
COMMENT ON COLUMN lineage.naming_rules.schema_name IS 'A schema, or a LIKE pattern for several.';
COMMENT ON COLUMN lineage.naming_rules.kind IS 'table, view, column or routine.';
COMMENT ON COLUMN lineage.naming_rules.pattern IS
    'A regular expression for the last part of the name, in any case, such as ^(dim|fact)_.';
