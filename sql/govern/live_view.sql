-- One row per view that holds no rows of its own, so that reading it reads its tables.
CREATE OR REPLACE VIEW lineage_store.live_view AS
SELECT node.id FROM lineage_store.node
WHERE node.kind = 'view' AND node.id NOT IN (
    SELECT mapping.target_id
    FROM lineage_store.mapping JOIN lineage_store.statement ON statement.id = mapping.statement_id
    WHERE mapping.defines AND statement.sql ~* '^create\s+(or\s+replace\s+)?materialized\s'
);
