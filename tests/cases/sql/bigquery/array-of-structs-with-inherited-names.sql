-- dialect: bigquery
-- schema: dw
-- edge: dw.s.a, dw.s.b -> dw.t.v
-- edge: dw.s.a, dw.s.b -> dw.u.v

CREATE TABLE dw.t AS SELECT m.k, m.v FROM dw.s, UNNEST(ARRAY<STRUCT<k STRING, v INT64>>[('a', a),
  ('b', b)]) m;
CREATE TABLE dw.u AS SELECT m.k, m.v FROM dw.s, UNNEST([STRUCT('a' AS k, a AS v), STRUCT('b', b)])
  m;
