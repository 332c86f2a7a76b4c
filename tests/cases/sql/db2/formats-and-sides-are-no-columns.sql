-- dialect: db2
-- schema: dw
-- edge: dw.s.d -> dw.t.a
-- edge: dw.s.ts -> dw.t.b
-- edge: dw.s.n -> dw.t.c
-- edge: dw.s.m -> dw.t.d
-- filter: dw.s.d -> dw.t

INSERT INTO dw.t (a, b, c, d) SELECT CHAR(d, ISO), VARCHAR_FORMAT(ts, 'YYYY'), STRIP(n, LEADING,
  '0'), STRIP(m, B) FROM dw.s WHERE d > CURRENT DATE - 1 MONTH;
