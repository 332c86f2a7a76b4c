-- dialect: bigquery
-- schema: dw
-- edge: dw.s.k -> dw.t.k
-- edge: dw.s.a, dw.s.m -> dw.t.tot_x
-- edge: dw.s.a, dw.s.m -> dw.t.tot_y
-- edge: dw.s.a, dw.s.m -> dw.u._1
-- edge: dw.s.a, dw.s.m -> dw.u._2
-- edge: dw.s.k -> dw.u.k
-- filter: dw.s.k -> dw.t
-- filter: dw.s.k -> dw.u

CREATE TABLE dw.s (k INT64, m STRING, a INT64);
CREATE TABLE dw.t AS SELECT k, tot_x, tot_y FROM dw.s PIVOT (SUM(a) AS tot FOR m IN ('x', 'y'));
CREATE TABLE dw.u AS SELECT * FROM dw.s PIVOT (SUM(a) FOR m IN (1, 2));
