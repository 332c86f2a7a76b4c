-- dialect: bigquery
-- schema: dw
-- edge: dw.s.c, dw.u.z -> dw.t.addr
-- filter: dw.s.id, dw.t.id -> dw.t

CREATE TABLE dw.t (id INT64, addr STRUCT<city STRING>);
CREATE TABLE dw.s (id INT64, c STRING);
MERGE dw.t T USING dw.s S ON T.id = S.id WHEN MATCHED THEN UPDATE SET T.addr.city = S.c;
UPDATE dw.t SET addr.city = (SELECT MAX(z) FROM dw.u) WHERE TRUE;
