-- dialect: bigquery
-- schema: dw
-- edge: dw.s.a -> dw.t.a
-- edge: dw.s.b -> dw.t.k
-- filter: dw.s.a, dw.s.b -> dw.t

CREATE TABLE dw.s (a INT64, b INT64, k INT64);
CREATE TABLE dw.t AS SELECT b AS k, SUM(a) a FROM dw.s GROUP BY k HAVING a > 1;
