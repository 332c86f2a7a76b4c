-- dialect: tsql
-- schema: dw
-- edge: dw.s.a -> dw.t.a
-- filter: dw.s.a, dw.s.b, dw.s.id, dw.t.a, dw.t.b, dw.t.id -> dw.t

CREATE TABLE dw.s (id int, a int, b int);
CREATE TABLE dw.t (id int, a int, b int);
GO
MERGE dw.t t USING dw.s s ON s.id = t.id WHEN MATCHED AND EXISTS (SELECT s.a, s.b EXCEPT SELECT t.a,
  t.b) THEN UPDATE SET a = s.a WHEN NOT MATCHED BY SOURCE THEN DELETE;
