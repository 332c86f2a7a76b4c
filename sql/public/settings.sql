-- The table itself comes from a migration.
COMMENT ON TABLE lineage.settings IS 'One row of settings. Edit it, then CALL lineage.rebuild().';
COMMENT ON COLUMN lineage.settings.closure_budget IS
    'The most pointers that one graph''s closure may take. Past it, queries walk the edges '
    'instead, until the budget is raised, the graph loses a tenth of its edges, or a rebuild.';
