-- dialect: bigquery
-- edge: d.s.a -> d.t.x
-- edge: d.s.b -> d.t.y

CREATE TABLE d.s (a int64, b int64); CREATE TABLE d.t (x int64, y int64);
CREATE PROCEDURE d.q(INOUT n INT64) BEGIN SET n = n + (SELECT max(a) FROM d.s); CREATE TEMP TABLE w AS SELECT b FROM d.s; END;
BEGIN DECLARE v INT64 DEFAULT 0; CALL d.q(v); INSERT d.t SELECT v, b FROM _SESSION.w; END;
