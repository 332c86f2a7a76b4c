-- The table itself comes from a migration.
COMMENT ON TABLE lineage.settings IS 'One row of settings. Edit it, then CALL lineage.rebuild().';
COMMENT ON COLUMN lineage.settings.closure_budget IS
    'The largest size, in pointers, of a closure, which is the stored index of all that each node '
    'reaches. If a graph needs more, queries walk its edges instead, with the same answers. It is '
    'tried again when the budget is raised, when the graph has lost a tenth of its edges, and by '
    'lineage.rebuild().';
