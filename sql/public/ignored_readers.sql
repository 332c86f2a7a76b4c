-- The table itself comes from a migration.
COMMENT ON TABLE lineage.ignored_readers IS
    'The users and applications whose reads do not count as use, such as backups. Their writes '
    'still count. A change to its rows takes effect at once.';
COMMENT ON COLUMN lineage.ignored_readers.user_name IS 'A LIKE pattern, in any case.';
COMMENT ON COLUMN lineage.ignored_readers.application IS 'A LIKE pattern, in any case.';
