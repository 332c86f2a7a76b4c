-- One row per control link (paper §4.1) and statement that makes it.
CREATE OR REPLACE VIEW lineage.control_edges AS
SELECT source.name::text AS source, target.name::text AS target, link.kind::text AS kind,
       link.statement_id::bigint AS statement_id
FROM lineage_store.control_link AS link
JOIN lineage_store.node AS source ON source.id = link.source_id
JOIN lineage_store.node AS target ON target.id = link.target_id;

COMMENT ON VIEW lineage.control_edges IS
    'One row per statement and object that it reads, writes or calls. These are lineage.accesses '
    'and lineage.calls as the edges of a graph: from a table to the code that reads it, and from '
    'code to what it writes or calls.';
COMMENT ON COLUMN lineage.control_edges.source IS 'The object that is read, or the code that acts.';
COMMENT ON COLUMN lineage.control_edges.target IS 'The code that reads, or what is acted on.';
COMMENT ON COLUMN lineage.control_edges.kind IS 'read, write, delete or call.';
COMMENT ON COLUMN lineage.control_edges.statement_id IS 'The id in lineage.statements.';
