-- dialect: oracle
-- problem: partial ${newest} has no value

DEFINE newest = unset
COLUMN name NOPRINT NEW_VALUE newest
SELECT max(name) AS name FROM etl.periods;
INSERT INTO dw.sales (net) SELECT net FROM src.&newest;
