-- dialect: bigquery
-- schema: dw
-- edge: dw.s.a, dw.s.ts -> dw.t.a
-- edge: dw.s.id, dw.s.ts -> dw.t.id
-- edge: dw.s.ts -> dw.t.ts
-- edge: dw.undefined.ts -> dw.u.d
-- filter: dw.s.id -> dw.t

CREATE TABLE dw.s (id INT64, a INT64, ts TIMESTAMP);
CREATE TABLE dw.t AS SELECT ARRAY_AGG(x ORDER BY ts LIMIT 1)[OFFSET(0)].* FROM dw.s x GROUP BY x.id;
CREATE TABLE dw.u AS SELECT TIMESTAMP_TRUNC(ts, DAY, 'UTC') AS d FROM dw.undefined;
