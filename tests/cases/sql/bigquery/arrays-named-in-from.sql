-- dialect: bigquery
-- schema: dw
-- edge: dw.s.id -> dw.t.id
-- edge: dw.s.items -> dw.t.l
-- edge: dw.s.params -> dw.t.p
-- edge: dw.s.items -> dw.t.q
-- edge: dw.s.items -> dw.t.sku
-- filter: dw.s.items, dw.s.params -> dw.t

CREATE TABLE dw.s (id INT64, items ARRAY<STRUCT<sku STRING, q INT64>>, params ARRAY<STRUCT<key
  STRING, value STRING>>);
CREATE TABLE dw.t AS SELECT id, sku, i.q, (SELECT value FROM UNNEST(params) WHERE key = 'a') p,
  ARRAY(SELECT AS STRUCT x.sku FROM s.items x) l FROM dw.s, s.items i;
