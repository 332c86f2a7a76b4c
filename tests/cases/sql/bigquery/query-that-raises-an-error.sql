-- dialect: bigquery
-- edge: d.s.a -> d.t.x
-- filter: d.chk.bad -> d.t

CREATE TABLE d.s (a int64); CREATE TABLE d.t (x int64); CREATE TABLE d.chk (bad bool);
SET @@dataset_id = 'd';
SELECT IF(COUNTIF(bad) > 0, ERROR('bad rows'), 'ok') FROM d.chk;
INSERT t SELECT a FROM s;
