-- One row per way in which a routine or script touches an object.
CREATE OR REPLACE VIEW lineage.accesses AS
SELECT DISTINCT actor.name::text AS actor, object.name::text AS object, access.mode::text AS mode
FROM lineage_store.access
JOIN lineage_store.node AS actor ON actor.id = access.actor_id
JOIN lineage_store.node AS object ON object.id = access.object_id;

COMMENT ON VIEW lineage.accesses IS
    'One row per routine or script, object that its own statements touch, and way of touching it. '
    'What the routines that it calls touch is not included.';
COMMENT ON COLUMN lineage.accesses.actor IS 'The routine or script.';
COMMENT ON COLUMN lineage.accesses.object IS 'The table, view or file.';
COMMENT ON COLUMN lineage.accesses.mode IS
    'read, write or delete. REFRESH counts as a write, and TRUNCATE and INSERT OVERWRITE count as '
    'a delete.';
