-- The tables themselves come from a migration. Tags go by name, so they outlast any refresh.
COMMENT ON TABLE lineage.tags IS 'The tags set by hand. Edit the rows, or use dwlineage tag.';
COMMENT ON COLUMN lineage.tags.name IS
    'The full name of a column, table or schema; or a pattern for columns, such as *.email.';
COMMENT ON COLUMN lineage.tags.tag IS 'Any text, such as pii.';
COMMENT ON COLUMN lineage.tags.cleared IS
    'True if the object is known not to carry the tag, which stops there.';

COMMENT ON TABLE lineage.tag_stopping_functions IS
    'One row per function whose result does not carry the tags of its arguments. A change to its '
    'rows takes effect at once.';
COMMENT ON COLUMN lineage.tag_stopping_functions.name IS
    'The function as the code names it, without its schema.';
