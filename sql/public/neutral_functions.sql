-- The paper's positive function list (§3). The table itself comes from a migration.
COMMENT ON TABLE lineage.neutral_functions IS
    'Functions that do not lower a weight. Edit the rows, then CALL lineage.rebuild().';
COMMENT ON COLUMN lineage.neutral_functions.name IS
    'The function as the code names it, without its schema; or an operator, cast or case.';
