-- One row per object that code describes, with the description that holds. That of a statement of
-- its own holds over one inside a CREATE; then the last holds, in natural path order (V2, V10).
CREATE OR REPLACE VIEW lineage_store.held_description AS
SELECT DISTINCT ON (said.node_id) said.node_id, said.text
FROM lineage_store.description AS said
JOIN lineage_store.unit ON unit.id = said.unit_id
ORDER BY said.node_id, said.is_inline,
         lineage_store.natural_order(said.file) COLLATE "C" DESC,
         said.line + unit.shift DESC, said.no DESC, said.text COLLATE "C";
