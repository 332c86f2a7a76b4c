-- The table itself comes from a migration.
COMMENT ON TABLE lineage.ignored_readers IS
    'Readers whose reads are no use, such as backups. Their writes count. An edit holds at once.';
COMMENT ON COLUMN lineage.ignored_readers.user_name IS 'A LIKE pattern, in any case.';
COMMENT ON COLUMN lineage.ignored_readers.application IS 'A LIKE pattern, in any case.';
