-- dialect: bigquery
-- schema: dw
-- edge: dw.s.a, dw.s.b -> dw.t.a
-- edge: dw.s.b -> dw.t.b
-- edge: dw.s.id -> dw.t.id
-- filter: dw.s.id -> dw.t

CREATE TABLE dw.s (id INT64, a INT64, b INT64);
CREATE TABLE dw.t AS SELECT * REPLACE (a + b AS a) FROM (SELECT AS VALUE ANY_VALUE(x) FROM dw.s x
  GROUP BY id);
