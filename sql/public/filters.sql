-- One row per filter (paper, definition 4) of one mapping and predicate, locals bypassed.
CREATE OR REPLACE VIEW lineage.filters AS
SELECT source.name::text AS source, target.name::text AS target, filter.role::text AS role,
       filter.weight::double precision AS weight, filter.expression::text AS expression,
       filter.file::text AS file, filter.line::integer AS line,
       mapping.statement_id::bigint AS statement_id,
       source_table.name::text AS source_table, target.name::text AS target_table,
       statement.routine::text AS routine, filter.clause::text AS clause
FROM lineage_store.mapping
JOIN lineage_store.node AS target ON target.id = mapping.target_id
LEFT JOIN lineage_store.statement ON statement.id = mapping.statement_id
CROSS JOIN LATERAL lineage_store.filters_behind(mapping.unit_id, mapping.no) AS filter
JOIN lineage_store.node AS source ON source.id = filter.source_id
JOIN lineage_store.node AS source_table ON source_table.id = source.table_id
WHERE lineage_store.is_lasting(mapping.target_id);

COMMENT ON VIEW lineage.filters IS
    'One row per condition and column in it that decides which rows a statement writes. A '
    'variable or temporary table is replaced by the columns that fill it. A query is quickest if '
    'it names the target.';
COMMENT ON COLUMN lineage.filters.source IS
    'The column. If the statement reads a table but none of its columns, as count(*) does, it is '
    'that table.';
COMMENT ON COLUMN lineage.filters.target IS 'The table whose rows it decides.';
COMMENT ON COLUMN lineage.filters.role IS
    'How it decides the rows: join; where, which includes HAVING, QUALIFY and EXCEPT; group, '
    'which includes DISTINCT; order, for an ORDER BY with a row limit; key, for that of a '
    'conflict, a cascade or a partition; or control, for an IF or a loop.';
COMMENT ON COLUMN lineage.filters.weight IS
    '1 if the column is tested as it is, and less if it is inside an expression.';
COMMENT ON COLUMN lineage.filters.expression IS
    'The condition or key, as it is written. Conditions that are joined by AND have a row each, '
    'and those joined by OR stay together. NULL if the statement does not spell it out, as for a '
    'key that only the DDL gives.';
COMMENT ON COLUMN lineage.filters.file IS 'The file of the predicate.';
COMMENT ON COLUMN lineage.filters.line IS 'The line of the predicate, or else of its statement.';
COMMENT ON COLUMN lineage.filters.statement_id IS
    'The id in lineage.statements of the statement that writes the target.';
COMMENT ON COLUMN lineage.filters.source_table IS 'The table of the source.';
COMMENT ON COLUMN lineage.filters.target_table IS 'The same as target.';
COMMENT ON COLUMN lineage.filters.routine IS 'The routine or job that holds that statement, if any.';
COMMENT ON COLUMN lineage.filters.clause IS
    'Where the predicate stands: a join with its kind and table, such as LEFT JOIN src.rates r; '
    'HAVING; QUALIFY; or subquery, for one inside an expression. NULL anywhere else.';
