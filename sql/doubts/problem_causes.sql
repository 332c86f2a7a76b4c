-- The causes that problems are grouped by. The first whose pattern fits "status: error" holds, and
-- what the pattern captures is the subject: the thing to add or to set. `captures` says whether that
-- is one thing, a list, or a list of tables.
CREATE OR REPLACE VIEW lineage_store.problem_causes (no, pattern, captures, cause, cure) AS
VALUES
    (1, '^unsupported: (.+) files can carry data flow', 'one', 'Files of a kind that is not read',
     'Write their lineage into a mapping sheet or send it as OpenLineage, and load that. If they '
     'move no data, leave them out with --exclude.'),
    (2, '^clash: (.+) is defined again', 'one', 'Objects with two different definitions',
     'Leave out the one that is out of date, with --exclude. If both are in use, in different '
     'databases, load them as two sources with --database.'),
    (3, '(\S+) has no value', 'one', 'Variables with no value',
     'Give each a value with --var NAME=VALUE, or under vars in dwlineage.toml.'),
    (4, '(\S+) is not defined in any source', 'one',
     'Routines and other objects that are not loaded',
     'Add their definitions to a source. If they are loaded under another schema, give the '
     'search path with --schema.'),
    (5, '(?:may belong to|the columns of) ([^;]+)', 'tables',
     'Tables whose columns are not known',
     'Load the CREATE TABLE of each. If it is loaded under another schema or database, say so '
     'with --schema or --database.'),
    (6, '^undeclared: no definition has (.+)|is not in the definition of', 'list',
     'Columns that their table''s definition lacks',
     'Load the current CREATE TABLE, or the ALTER that adds each column. If there is none, the '
     'code may be broken.'),
    (7, 'dynamic SQL', NULL, 'Dynamic SQL that is built from unknown parts',
     'Load the rows of the table that drives it, give the unknown parts with --var, or load the '
     'SQL as it really ran.'),
    (8, '^failed: .*(?:syntax error|expected |unknown statement|never closed)', NULL,
     'Code that cannot be parsed',
     'Check the dialect that `dwlineage sources` shows, and correct it with --dialect. If the '
     'code is broken or never runs, leave its file out with --exclude.'),
    (9, '^failed: ', NULL, 'Code that cannot be read',
     'Each reason says what stands in the way. Mend that, or load the lineage as a mapping sheet.'),
    (10, '', NULL, 'Code that is only partly understood',
     'Read it by hand, and load what is missing as a mapping sheet.');
