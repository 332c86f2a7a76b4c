-- dialect: spark
-- schema: dw
-- edge: dw.s.id -> dw.t.id
-- edge: dw.s.a, dw.s.c -> dw.t.x
-- edge: dw.s.b, dw.s.d -> dw.t.y

CREATE TABLE dw.s (id int, a int, b int, c int, d int);
CREATE TABLE dw.t USING delta AS SELECT id, stack(2, a, b, c, d) AS (x, y) FROM dw.s;
