-- One row per mapping, with its class by Cui and Widom. A temporary table stands for the
-- tables that it feeds.
CREATE OR REPLACE VIEW lineage.mapping_classes AS
SELECT target.name::text AS target,
       CASE
           WHEN lineage_store.has_trait(mapping.traits, 'mixes')
                OR lineage_store.has_trait(mapping.traits, 'volatile') THEN 'black box'
           WHEN lineage_store.has_trait(mapping.traits, 'drops_keys') THEN 'context-free aggregator'
           WHEN lineage_store.has_trait(mapping.traits, 'groups')
                OR lineage_store.has_trait(mapping.traits, 'deduplicates')
               THEN 'key-preserving aggregator'
           WHEN lineage_store.has_trait(mapping.traits, 'multiplies') THEN 'dispatcher'
           ELSE 'filter'
       END AS class,
       statement.file::text AS file, statement.line::integer AS line,
       statement.id::bigint AS statement_id
FROM (
    SELECT unit_id, no, statement_id, traits, target_id FROM lineage_store.mapping
    WHERE lineage_store.is_lasting(target_id)
    UNION
    SELECT mapping.unit_id, mapping.no, mapping.statement_id, mapping.traits, feed.target_id
    FROM lineage_store.mapping
    JOIN lineage_store.local_feed AS feed ON feed.local_id = mapping.target_id
) AS mapping
JOIN lineage_store.node AS target ON target.id = mapping.target_id
JOIN lineage_store.placed_statement AS statement ON statement.id = mapping.statement_id
WHERE NOT lineage_store.has_trait(mapping.traits, 'decides');

COMMENT ON VIEW lineage.mapping_classes IS
    'One row per mapping, with its class in the terms of Cui and Widom. A mapping is a statement, '
    'or a branch of one, that writes a table.';
COMMENT ON COLUMN lineage.mapping_classes.target IS
    'The table written; for a temporary one, each lasting table that it feeds.';
COMMENT ON COLUMN lineage.mapping_classes.class IS
    'filter, if each row that is read gives one row or none. dispatcher, if it may give any '
    'number, as in a join. key-preserving aggregator, if each group of rows gives a row that '
    'shows the group''s key. context-free aggregator, if that row does not show the key. black '
    'box, if a row may depend on any other, as with a window, a limit or a volatile function.';
COMMENT ON COLUMN lineage.mapping_classes.file IS 'The file, relative to its source''s root.';
COMMENT ON COLUMN lineage.mapping_classes.line IS 'The line on which the statement starts.';
COMMENT ON COLUMN lineage.mapping_classes.statement_id IS 'The id in lineage.statements.';
